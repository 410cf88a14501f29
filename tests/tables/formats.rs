use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use abduce::agenda::Control;
use abduce::table::{Declared, Table};
use flate2::write::GzEncoder;
use parquet::data_type::DoubleType;
use parquet::file::writer::SerializedFileWriter;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use crate::common::Scratch;
use crate::{options, read, shown, try_read, values};

const PARQUET: &[u8] = include_bytes!("fixtures/types.parquet");

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn gzip_is_unpacked_and_a_cut_file_is_refused() {
    let bytes = [gzipped(b"x,y\n1,2\n"), gzipped(b"3,4\n")].concat();
    assert_eq!(shown(&read(&bytes, "")), "x=1|3 y=2|4");
    assert!(try_read(&bytes[..bytes.len() - 6], "").is_err());
}

#[test]
fn a_workbook_is_read_by_the_rules_for_text() {
    let mut book = Workbook::new();
    book.add_worksheet().set_name("Cover").unwrap().write(0, 0, "Report").unwrap().write(1, 0, 2024).unwrap();
    let sheet = book.add_worksheet().set_name("Runs").unwrap();
    sheet.write(1, 1, "Spring runs").unwrap();
    sheet.write_row(3, 1, ["day", "mass\n(kg)", "site"]).unwrap();
    for (row, day, mass, site) in [(4, 15, 4.87e24, "a, \"b\""), (6, 16, 1.234, "c")] {
        let date = ExcelDateTime::from_ymd(2024, 1, day).unwrap();
        sheet.write_with_format(row, 1, &date, &Format::new().set_num_format("dd/mm/yyyy")).unwrap();
        sheet.write(row, 2, mass).unwrap().write(row, 3, site).unwrap();
    }
    book.add_worksheet().set_name("Other").unwrap().write(0, 0, "z").unwrap().write(1, 0, 5).unwrap();
    let bytes = book.save_to_buffer().unwrap();

    let table = read(&bytes, "");
    assert_eq!(shown(&table), format!("day[day]=2024-01-15|2024-01-16 mass[kg]={}|1.234 site:a, \"b\"|c", 4.87e24));
    assert_eq!([table.line(0), table.line(1)], [5, 7]);
    assert!(table.summary().contains("sheet Runs; left out sheets Cover and Other"), "{}", table.summary());
    assert_eq!([shown(&read(&bytes, "--sheet Other")), shown(&read(&bytes, "--sheet 3"))], ["z=5"; 2]);
    assert!(try_read(&bytes, "--sheet Run").unwrap_err().to_string().contains("did you mean `Runs`?"));
    assert!(try_read(&bytes[..200], "").unwrap_err().to_string().contains("no workbook"));
}

#[test]
fn each_parquet_type_keeps_its_meaning() {
    let table = read(PARQUET, "--missing inf --labels single");
    let expected = "double[m]=1.25||-3.5 single:0.1|0.25|12.5 half=0.5|-2|1024 whole=1200|-5| \
        unsigned=4000000000|1|2 decimal=1.25|-300.5| date[day]=1970-01-11|2024-01-15| \
        moment[day]=1970-01-02T12:00:00||1969-12-31T18:00:00 time[s]=90|3600| flag:true||false site:north|süd|north \
        point.x=1.5|| spike=1|2|";
    assert_eq!(shown(&table), expected);
    assert_eq!(table.left_out, ["list (not numbers or text)"]);
    let singles = read(gzipped(PARQUET), "--ignore spike");
    assert_eq!(singles.columns[1].numbers().map(|numbers| (numbers.step, numbers.digits)), Some((0.01, 3)));
    assert!(try_read(PARQUET, "").unwrap_err().to_string().contains("row 3, column `spike`: `inf`"));
}

#[test]
fn a_damaged_parquet_file_is_refused_or_read_without_a_panic() {
    assert!(try_read(&PARQUET[..PARQUET.len() - 9], "").unwrap_err().to_string().contains("cannot be read"));
    for at in (5..PARQUET.len()).step_by(3) {
        let mut bytes = PARQUET.to_vec();
        bytes[at] ^= 0x5d;
        assert!(try_read(bytes, "--missing inf").map_or(true, |table| table.rows <= 3), "{at}");
    }
}

#[test]
fn a_long_parquet_file_is_the_same_whole_and_in_blocks() {
    let numbers: Vec<f64> = (0..700_000).map(|row| f64::from(row) / 4.0).collect();
    let schema = parquet::schema::parser::parse_message_type("message table { required double x; }").unwrap();
    let mut writer = SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::default()).unwrap();
    for group in numbers.chunks(300_001) {
        let mut rows = writer.next_row_group().unwrap();
        let mut column = rows.next_column().unwrap().unwrap();
        column.typed::<DoubleType>().write_batch(group, None, None).unwrap();
        column.close().unwrap();
        rows.close().unwrap();
    }
    let scratch = Scratch::new();
    let path = scratch.file("t.parquet", writer.into_inner().unwrap());
    let (path, options, control) = (Path::new(&path), options(""), Control::default());
    let table = Table::read(path, &options, &control).unwrap();
    assert!(values(&table, "x") == numbers);
    assert_eq!(table.columns[0].numbers().map(|numbers| (numbers.step, numbers.digits)), Some((0.01, 8)));
    let mut streamed: Vec<f64> = Vec::new();
    let each = |block: Table| {
        assert!(block.rows < numbers.len() && block.line(0) == streamed.len() + 1);
        streamed.extend(values(&block, "x"));
        Ok(())
    };
    Table::read_blocks(path, &options, &control, each).unwrap();
    assert!(streamed == numbers);
}

#[test]
fn autoclass_files_give_types_errors_and_terms() {
    let scratch = Scratch::new();
    let data = scratch.file("t.db2", "!#; made up\n\n; rows\nA,1.5,2,10,1,7\n; between\nB,*,3,20,2,8\n");
    let read = || Table::read(Path::new(&data), &options(""), &Control::default());
    assert!(read().unwrap_err().to_string().contains("needs its .hd2"));
    let header = "; made up\nnum_db2_format_defs 3\nnumber_of_attributes 6\nseparator_char ','\nunknown_token '*'\n\
        0 dummy nil \"truth\"\n1 real location \"x place\" error .25\n2 real location y error 0.5\n\
        3 real scalar \"mass\" zero_point 0.0 rel_error .01\n4 discrete nominal \"kind\" range 2\n5 real location z\n";
    scratch.file("t.hd2", header);
    let model = "model_index 0 3\nignore 5\nmulti_normal_cn 1 2\nsingle_normal_cn default\nmodel_index 1 1\nignore 1\n";
    scratch.file("t.model", model);

    let table = read().unwrap();
    assert_eq!(shown(&table), "x place=1.5| y=2|3 mass=10|20 kind:1|2");
    let location = |error| Some(Declared { error: Some(error), correlated: Some(1), ..Declared::default() });
    let scalar = Some(Declared { relative_error: Some(0.01), zero_point: Some(0.0), ..Declared::default() });
    let declared: Vec<_> = table.columns.iter().map(|column| column.declared).collect();
    assert_eq!(declared, [location(0.25), location(0.5), scalar, None]);
    scratch.file("t.model", model.replace("multi_normal", "multinormal"));
    assert!(read().unwrap_err().to_string().contains("t.model, line 3: unknown term"));
}
