"""Builds ANSI/NIST transactions."""

import nistitl


def write_card(path, records, heading=None):
    """Each record is (its type, an image, its fields by tag). Type 4 has only tag 13, the position."""
    message = nistitl.Message()
    message.TOT = "TEST"
    for tag, value in (heading or {}).items():
        setattr(message[0], tag, value)
    for number, (kind, image, fields) in enumerate(records, 1):
        height, width = image.shape
        record = nistitl.BinaryRecord(4) if kind == 4 else nistitl.AsciiRecord(kind)
        record.IDC = number
        if kind == 4:
            record.pack("!BB5xBHHB", 3, fields[13], 0, width, height, 0, image.tobytes())
        else:
            record.HLL, record.VLL, record.BPX, record.CGA, record.DATA = (
                width,
                height,
                8,
                "NONE",
                image.tobytes(),
            )
            for tag, value in fields.items():
                setattr(record, f"_{tag}", value)
        message += record
    path.write_bytes(message.NIST)
    return path
