"""Compares C4.5 and the three SVMs with Weka's J48 and SMO, on features of generated prints.

    python benchmarks/weka_agreement.py [--jar /usr/share/java/weka.jar] [--prints 3000]

Needs Java and Weka 3.6, which is Debian's `weka` package. The first two thirds of the accepted prints train,
and the rest test. Prints a Markdown table.
"""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from classifiers import generated_features

from ridgeflow.catalogue import load_method
from ridgeflow.classes import CLASSES

SMO = ["weka.classifiers.functions.SMO", "-C", "1", "-L", "0.001", "-M", "-V", "-1", "-K"]
KERNELS = "weka.classifiers.functions.supportVector"
PEERS = {
    "c45": ["weka.classifiers.trees.J48", "-C", "0.25", "-M", "2"],
    "svm_poly": [*SMO, f"{KERNELS}.PolyKernel -C 0 -E 1"],
    "svm_rbf": [*SMO, f"{KERNELS}.RBFKernel -C 0 -G 0.01"],
    "svm_puk": [*SMO, f"{KERNELS}.Puk -C 0 -O 1 -S 1"],
}
EXTRACTORS = ("jain", "hong08", "shah")
"""With no nominal column, with a few, and with mostly nominal ones."""


def write_arff(path: Path, x: np.ndarray, y: np.ndarray, nominal: Mapping[int, int]) -> None:
    sizes = {**nominal, x.shape[1]: len(CLASSES)}
    header = ["@relation prints"]
    for column in range(x.shape[1] + 1):
        kind = "{" + ",".join(map(str, range(sizes[column]))) + "}" if column in sizes else "numeric"
        header.append(f"@attribute column{column} {kind}")
    np.savetxt(path, np.column_stack([x, y]), "%.17g", ",", header="\n".join([*header, "@data"]), comments="")


def weka_predictions(jar: Path, peer: list[str], train: Path, test: Path) -> tuple[np.ndarray, np.ndarray]:
    """The predicted classes, and the probabilities to three decimals, among which a star marks the winner."""
    command = ["java", "-cp", jar, *peer, "-t", train, "-T", test, "-p", "0", "-distribution"]
    listing = subprocess.check_output(command, text=True)
    rows = [cells.split(",") for cells in re.findall(r"\S*\*\S*", listing)]
    winners = [[cell.startswith("*") for cell in row].index(True) for row in rows]
    return np.array(winners), np.array([[float(cell.lstrip("*")) for cell in row] for row in rows])


def compare(jar: Path, extractor: str, prints: int, folder: Path) -> None:
    x, y = generated_features(extractor, prints)
    nominal = load_method("extractor", extractor).nominal
    cut = 2 * len(y) // 3
    train, test = folder / "train.arff", folder / "test.arff"
    write_arff(train, x[:cut], y[:cut], nominal)
    write_arff(test, x[cut:], y[cut:], nominal)
    for name, peer in PEERS.items():
        scores = load_method("classifier", name).fit(x[:cut], y[:cut], nominal).predict_proba(x[cut:])
        ours = scores.argmax(axis=1)
        theirs, their_scores = weka_predictions(jar, peer, train, test)
        print(
            f"| {extractor} | {1 - len(y) / prints:.1%} | {name} | {np.sum(ours == theirs)} of {len(ours)} "
            f"| {np.abs(scores - their_scores).max(axis=1).mean():.4f} "
            f"| {np.mean(ours == y[cut:]):.1%} | {np.mean(theirs == y[cut:]):.1%} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--jar", type=Path, default=Path("/usr/share/java/weka.jar"))
    parser.add_argument("--prints", type=int, default=3000)
    arguments = parser.parse_args()
    print("| Features | Rejected | Classifier | Same class | Score gap | Accuracy | Weka's accuracy |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for extractor in EXTRACTORS:
            compare(arguments.jar, extractor, arguments.prints, Path(folder))


if __name__ == "__main__":
    main()
