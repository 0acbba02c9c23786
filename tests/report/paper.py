"""Reads Tables 6–11 from the survey's text, in the shape of `report/published.csv`."""

import re

DATABASES = ("hqnopert", "default", "vqandpert", "f", "s")
CLASSIFIERS = [
    *("fixed", "c45", "svm_poly", "svm_rbf", "svm_puk"),
    *("5nn_euclidean", "5nn_hvdm", "10nn_euclidean", "10nn_hvdm", "specific"),
]
ENSEMBLES = [(pair, "consensus") for pair in ("HL", "HZ", "LZ", "HC", "LC", "ZC")] + [
    (members, rule) for members in ("HLZ", "HLC", "HZC", "LZC", "HLZC") for rule in ("consensus", "majority")
]
NUMBER = re.compile(r"\d*\.\d{2,}")


def rows(text):
    """(table, database, method, classifier or rule, accuracy, kappa, rejection), as printed."""
    for table, database in enumerate(DATABASES, 6):
        for line in _lines(text, table)[:14]:
            cells = line.split("\t")
            accuracies, rejection, kappas = cells[1:11], cells[11], cells[13:23]
            for classifier, accuracy, kappa in zip(CLASSIFIERS, accuracies, kappas, strict=True):
                if NUMBER.fullmatch(accuracy):
                    share = rejection if NUMBER.fullmatch(rejection) else "0"
                    yield table, database, cells[0].lower(), classifier, accuracy, kappa, share
    lines = _lines(text, 11)
    for index, database in enumerate(DATABASES):
        measures = map(NUMBER.findall, lines[index:15:5])
        for (members, rule), *figures in zip(ENSEMBLES, *measures, strict=True):
            yield 11, database, "+".join(members), rule, *figures


def _lines(text, table):
    after = re.sub("</?u>", "", text.partition(f"\nTable {table}: ")[2])
    return [line for line in after.splitlines() if "\t" in line and NUMBER.search(line)]
