//! Files of many chunks, which are parsed in parallel.

use std::fmt::Write;
use std::path::Path;

use abduce::agenda::{Control, Stop};
use abduce::table::Table;
use rand::RngExt;

use crate::common::Scratch;
use crate::{options, read, try_read, values};

const ROWS: usize = 150_000;

fn file(header: &str, row: impl Fn(usize) -> String) -> String {
    (0..ROWS).fold(format!("{header}\r\n"), |text, number| text + &row(number) + "\r\n")
}

#[test]
fn numbers_are_rounded_as_the_standard_library_rounds_them() {
    let mut random = abduce::random::stream(2, 2);
    let mut text = "x\n".to_owned();
    for _ in 0..ROWS {
        let value = random.random_range(-1.0..1.0) * 10_f64.powi(random.random_range(-30..30));
        let decimals = random.random_range(0..25);
        match random.random_range(0..3) {
            0 => writeln!(text, "{value}"),
            1 => writeln!(text, "{value:.decimals$e}"),
            _ => writeln!(text, "{value:.decimals$}"),
        }
        .unwrap();
    }
    // Exactly between two floats, and the nearest numbers on either side.
    for tie in (0..200).map(|_| random.random_range(1_u64 << 52..1 << 53)) {
        writeln!(text, "{tie}.5\n{tie}.499\n{tie}.501").unwrap();
    }
    let expected: Vec<f64> = text.lines().skip(1).map(|line| line.parse().unwrap()).collect();
    assert!(values(&read(&text, ""), "x") == expected);
    assert!(values(&read(text.replace('.', ","), "--separator none"), "x") == expected);
}

#[test]
fn quoted_line_ends_may_straddle_chunks() {
    let table = read(file("n,note", |row| format!("{row},\"a,{}\n\"\"b\"\"\n3,4\"", row % 7)), "");
    assert_eq!(table.rows, ROWS);
    assert!(table.columns[0].identifies);
    assert!((0..ROWS).all(|row| table.columns[1].cell(row) == format!("a,{}\n\"b\"\n3,4", row % 7)));
    assert_eq!(table.line(ROWS - 1), 2 + 3 * (ROWS - 1));
}

#[test]
fn a_column_may_show_its_type_late() {
    let late = |row: usize, early: &'static str, late: &'static str| if row < 120_000 { early } else { late };
    let row = |row| format!("{};{};{};{row}", late(row, "", "2,5"), late(row, "", "Süd"), late(row, "3", "3,25"));
    let table = read(encoding_rs::WINDOWS_1252.encode(&file("a;b;c;n", row)).0, "");
    let cells = |row| table.columns.iter().map(|column| column.cell(row)).collect::<Vec<_>>();
    assert_eq!(cells(119_999), ["", "", "3", "119999"]);
    assert_eq!(cells(120_000), ["2.5", "Süd", "3.25", "120000"]);
}

#[test]
fn a_word_among_a_few_recurring_codes_makes_labels_and_says_so() {
    for place in [5, 100_000] {
        let code = |row: usize| if row == place { "rotary".to_owned() } else { (4 + row % 3 * 2).to_string() };
        let table = read(file("cylinders,y", |row| format!("{},2.5", code(row))), "");
        assert!((0..ROWS).all(|row| table.columns[0].cell(row) == code(row)));
        assert_eq!(table.guesses, [format!("cylinders read as labels because of `rotary` in row {}", place + 2)]);
    }
    let counts = file("n,y", |row| if row == 100_000 { "many,1".to_owned() } else { format!("{},1", row % 500) });
    assert!(try_read(counts, "").unwrap_err().to_string().contains("row 100002, column `n`: `many`"));
}

#[test]
fn the_first_stray_is_the_one_named_wherever_it_is() {
    let late = file("x,y", |row| format!("{row}.5,{}", if row >= 140_000 { "oops" } else { "2.5" }));
    assert!(try_read(late, "").unwrap_err().to_string().contains("row 140002, column `y`: `oops`"));
    let early = file("x,y", |row| if row < 30_000 { "1,ND".to_owned() } else { format!("1,{row}.5") });
    assert!(try_read(early, "").unwrap_err().to_string().contains("row 2, column `y`: `ND`"));
}

#[test]
fn blocks_hold_the_rows_of_the_whole_table_with_the_same_columns() {
    let row = |row: usize| format!("row-number-{row},{row}.25,{},{}", row % 3, if row < 10 { "early" } else { "" });
    let scratch = Scratch::new();
    let path = scratch.file("t.csv", file("name,x,group,rare", row));
    let (options, control) = (options("--labels group,absent"), Control::default());
    let (mut blocks, mut rows) = (0, 0);
    let each = |block: Table| {
        assert_eq!(block.first_row, rows);
        assert_eq!(block.identifier().unwrap().name, "name");
        assert!(block.columns[2].labels().is_some() && block.columns[3].labels().is_some());
        for at in 0..block.rows {
            let cells: Vec<String> = block.columns.iter().map(|column| column.cell(at)).collect();
            assert_eq!((cells.join(","), block.line(at)), (row(rows + at), rows + at + 2));
        }
        (blocks, rows) = (blocks + 1, rows + block.rows);
        Ok(())
    };
    Table::read_blocks(Path::new(&path), &options, &control, each).unwrap();
    assert!(blocks > 2 && rows == ROWS);
}

#[test]
fn a_halted_read_keeps_the_rows_so_far_and_says_so() {
    let scratch = Scratch::new();
    let path = scratch.file("t.csv", file("x,y", |row| format!("{row}.00000000000,1.0000000000000")));
    let control = Control { deadline: Some(std::time::Instant::now()), ..Control::default() };
    let table = Table::read(Path::new(&path), &options(""), &control).unwrap();
    assert_eq!(table.cut_short, Some(Stop::TimeLimit));
    assert!(table.rows < ROWS && table.columns[0].identifies && table.summary().contains("cut short"));
}
