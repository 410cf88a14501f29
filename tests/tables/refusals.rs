use abduce::table::{MOST_CELL_BYTES, MOST_COLUMNS};
use rand::RngExt;

use crate::try_read;

#[track_caller]
fn assert_refused(content: impl AsRef<[u8]>, flags: &str, expected: &str) {
    let message = try_read(content, flags).expect_err(expected).to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn a_refusal_names_the_row_the_column_and_the_cause() {
    let cases = [
        ("planet,d\nMercury,abc\nVenus,2\nEarth,3\n", "t.csv, row 2, column `d`: `abc` is not a number"),
        ("name,x\na,NA\nb,oops\nc,1\nd,2\n", "row 3, column `x`: `oops`"),
        ("x\nabc\n2\n3\n", "row 2, column `x`: `abc` is not a number"),
        ("x,y\n1,2\n\n2,3\nabc,def\n4,5\n", "row 5, column `x`: `abc`"),
        ("x,y\n1,2\n2,3\n3,4\nabc,\n", "row 5, column `x`: `abc`"),
        ("x,y\nND,1\nND,2\nND,3\n1.5,4\n2.5,5\n", "row 2, column `x`: `ND`"),
        ("x,y\n1,inf\n2,3\n3,4\n", "row 2, column `y`: `inf`"),
        ("x,y\n1,1e999\n2,3\n3,4\n", "row 2, column `y`: `1e999`"),
        ("x,y\n#DIV/0!,2\n2,3\n3,4\n", "row 2, column `x`: `#DIV/0!`"),
        ("x,y\n1 kg,2\n2 kg,3\n500 g,4\n", "row 4, column `x`: `500 g` is not a number in kg"),
        ("x;y\n1.5;2\n2.5;3\n3,5;4\n", "row 4, column `x`: `3,5` is not a number with a decimal point"),
        ("x\ty\n1,234\t1\n12\t2\n", "row 2, column `x`: the mark in `1,234` may set off decimals or thousands"),
        ("d,y\n01/02/2024,1\n03/02/2024,2\n", "row 2, column `d`: `01/02/2024` may have the day or the month first"),
        ("d,y\n2024-01-30,1\n2024-02-30,2\n2024-03-30,3\n", "row 3, column `d`: `2024-02-30` is not a date"),
        ("x,y\n1,2\n3,4\nx,y\n5,6\n", "row 4, column `x`: the header is repeated"),
        ("x,y\n1,2\n3\n5,6\n", "row 3, column `y`: 1 cell in a table of 2 columns"),
        ("x,y\n1,2,5\n3,4,5\n", "row 2: 3 cells in a table of 2 columns"),
        ("x,y\n1,\"a\n2,b\n3,c\n", "row 2: a quote opens a cell and is not closed"),
        ("x,y\n1,\"a\n2,b\n3,\"c\"\n", "row 2, column `y`: a quote opens a cell"),
        ("nm,400,417,455\n1,2,3,9\n2,3,4,9\n", "pass --header yes"),
        ("x,y\n", "has no rows of data"),
        ("", "is empty"),
        ("\u{1}\0\0\u{2}\0\0\0\0\u{3}\0\0\0", "is not text"),
    ];
    for (content, expected) in cases {
        assert_refused(content, "", expected);
    }
    assert_refused("mass,y\n1,2\n", "--ignore mas", "no column `mas` for --ignore; did you mean `mass`?");
    assert_refused("x,y\na,2\nb,3\n", "--numbers x", "row 2, column `x`: `a` is not a number");
    assert_refused("x\n1\n", "--ignore x", "no column is left");
    assert_refused("x\n1\n", "--encoding klingon", "no encoding is called `klingon`");
}

#[test]
fn input_past_a_limit_is_refused() {
    assert_refused(format!("{0}\n{0}\n", "1,".repeat(MOST_COLUMNS) + "1"), "", "more columns than the limit");
    let long = "a".repeat(MOST_CELL_BYTES + 1);
    assert_refused(format!("x,y\n1,b\n2,{long}\n3,c\n"), "", "row 3, column `y`: a cell is longer than the limit");
    assert_refused(vec![b'1'; 17 << 20], "", "a line longer than the limit");
}

#[test]
fn any_jumble_is_read_or_refused_without_a_panic() {
    let pieces = [
        ",",
        ",",
        ";",
        "\t",
        " ",
        "  ",
        "|",
        "\n",
        "\n",
        "\n",
        "\r",
        "\"",
        "#",
        "1",
        "2.5",
        "1,234",
        "-",
        "e",
        "x",
        "µ",
        "[",
        ")",
        "(m)",
        "NA",
        ":",
        "1/2/2020",
        "Total",
        "```",
        "sep=",
        "€",
        "\0",
        "---",
        "10^",
        "2020-01-01T",
        "Jan",
    ];
    let flags = ["", "", "", "--header no", "--header yes", "--skip 1", "--units-row yes", "--separator aligned"];
    let mut random = abduce::random::stream(1, 1);
    for case in 0..40_000 {
        let content: String = (0..case % 40).map(|_| pieces[random.random_range(0..pieces.len())]).collect();
        let read = std::panic::catch_unwind(|| try_read(&content, flags[case / 40 % flags.len()]));
        if let Ok(table) = read.unwrap_or_else(|_| panic!("{content:?}")) {
            assert!(table.columns.iter().all(|column| column.gaps() < table.rows), "{content:?}");
            assert!((1..table.rows).all(|row| table.line(row) > table.line(row - 1)), "{content:?}");
        }
    }
}
