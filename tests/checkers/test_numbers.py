import pytest


@pytest.mark.parametrize(
    ("got", "expected", "tolerance", "accepted"),
    [
        ("nan", "2.5", 0.1, False),
        ("7", "inf", 0.1, False),
        ("inf", "inf", 0.1, True),
        ("inf", "1e999", 0.1, False),
        ("0.8", "0.7", 0.1, True),
        ("0.8000000000000000000000000000000000000000000000000000001", "0.7", 0.1, False),
        ("1100", "1000", 0.1, True),
        ("1000", "900", 0.1, False),
        ("1_0", "10", 0.1, False),
        ("0x10", "16", 0.1, False),
        ("\uff11", "1", 0.1, False),
        ("1e", "1", 0.1, False),
        ("-0.0 +.5 5. 1E+002", "0 0.5 5 100", 0, True),
        ("9007199254740993", "9007199254740992", 0, False),
        ("1e999999999", "1", 0.1, False),
        ("1.05e999999999", "1e999999999", 0.1, True),
        ("0.1", "1e-999999999", 0.1, True),
        ("0.1", "-1e-999999999", 0.1, False),
        ("1e" + "9" * 30, "1", 0.1, False),
        ("yes 1", "YES 1", 0.1, False),
    ],
)
def test_tolerance(check, got, expected, tolerance, accepted):
    assert (check(got, expected, "float", tolerance) is None) == accepted


@pytest.mark.parametrize(
    ("shape", "digit", "expected", "accepted"),
    [
        ("0.{}", "3", "0.333", True),
        ("0.8{}", "0", "0.7", True),
        ("0.8{}1", "0", "0.7", False),
        ("-{}5", "0", "-5", True),
        ("1{}e-1000000", "0", "1", True),
        ("{}", "9", "9", False),
        ("1.{}x", "0", "1", False),
        ("1e{}", "9", "1", False),
    ],
)
def test_a_million_digits(check, shape, digit, expected, accepted):
    got = shape.format(digit * 1_000_000)
    assert (check(f"1.0 {got} 2", f"1 {expected} 2", "float", 0.1) is None) == accepted
