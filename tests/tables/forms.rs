use abduce::table::{Cells, Table};

use crate::{read, shown, values};

const CLEAN: &str = "site,mass [kg],n\nNorth field,1234.5,7\nSüd,-2.25,1500\nNorth field,0.5,3\n";

#[test]
fn each_way_of_saving_a_table_gives_the_clean_one() {
    let semicolons = CLEAN.replace(',', ";");
    let rows = CLEAN.split_once('\n').unwrap().1;
    let forms = [
        semicolons.clone(),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " | "),
        CLEAN.replace(',', ", "),
        CLEAN.replace(',', "    "),
        CLEAN.replace(',', " ").replace("North field", "\"North field\""),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace('\n', "\n\n"),
        CLEAN.replace('\n', "\n,,\n"),
        CLEAN.replace('\n', "\n# checked, twice\n"),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{CLEAN}"),
        format!("sep=;\n{semicolons}"),
        format!("Field survey, spring\n\n{CLEAN}"),
        format!("Field survey,,\nOperator,Ann,\nSamples,3,\n,,\n{CLEAN}"),
        format!("Place,Measured,\n{CLEAN}"),
        format!("# {CLEAN}"),
        format!("```csv\n{CLEAN}```\n"),
        format!("{CLEAN}Total,1232.75,1510\n"),
        format!("{CLEAN}\nSource: our own survey, spring, unpublished\n"),
        format!("site,mass (kg),n\n{rows}"),
        format!("site,mass,n\n,kg,-\n{rows}"),
        format!("site,mass,n\n,[kg],\n{rows}"),
        CLEAN.replacen('\n', "\n---,---,---\n", 1),
        semicolons.replace('.', ","),
        semicolons.replace('.', ",").replace("1234", "1.234").replace("1500", "1.500"),
        semicolons.replace('.', ",").replace("1234", "1\u{a0}234").replace("1500", "1 500"),
        CLEAN.replace("1234.5", "\"1,234.5\"").replace("1500", "\"1,500\""),
        CLEAN.replace("1234.5", "1'234.5").replace("-2.25", "−2.25").replace("0.5", "5×10^-1"),
        CLEAN.replace("1234.5", "1.2345D+03").replace("-2.25", "(2.25)").replace("0.5", "+.5"),
        CLEAN.replace(" [kg]", "").replace("5,", "5 kg,"),
    ];
    let clean = shown(&read(CLEAN, ""));
    assert_eq!(clean, "site:North field|Süd|North field mass[kg]=1234.5|-2.25|0.5 n=7|1500|3");
    for form in forms {
        assert_eq!(shown(&read(&form, "")), clean, "{form}");
    }
}

#[test]
fn encodings_are_decoded() {
    let text = "T [°C],l [µm]\n1,2\n3,4\n";
    let units = || text.encode_utf16();
    let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = [0xfeff].into_iter().chain(units()).flat_map(u16::to_be_bytes).collect();
    let windows = encoding_rs::WINDOWS_1252.encode(text).0.to_vec();
    let with_bom = [&[0xff, 0xfe], &little[..]].concat();
    for (bytes, flags) in [(with_bom, ""), (big, ""), (windows, ""), (little, "--encoding utf-16le")] {
        assert_eq!(shown(&read(bytes, flags)), "T[°C]=1|3 l[µm]=2|4");
    }
}

#[test]
fn small_files_are_read_as_their_writers_meant() {
    let cases = [
        ("1,5\n2,7\n4,9\n", "", "x1=1|2|4 x2=5|7|9"),
        ("x\n1,5\n2,25\n", "", "x=1.5|2.25"),
        ("name\nJohn Smith\nAnn Lee\nBo Ray\n", "", "name:John Smith|Ann Lee|Bo Ray"),
        ("a,b\nred,big\nblue,big\n", "", "a:red|blue b:big|big"),
        ("# t [s] x [m]\n1 2\n3 4\n", "", "t[s]=1|3 x[m]=2|4"),
        ("\"a\" \"b\"\n\"p\" 2.5 3\n\"q\" 4.5 7\n", "", "x1:p|q a=2.5|4.5 b=3|7"),
        (",a\n0,1.5\n1,2.5\n", "", "x1=0|1 a=1.5|2.5"),
        ("land,1990,2000,2010\nA,1,5,2\nB,2,3,7\n", "", "land:A|B 1990=1|2 2000=5|3 2010=2|7"),
        ("id,y\n#1,5\n#2,6\n#3,7\n", "", "id:#1|#2|#3 y=5|6|7"),
        ("Operator,Ann\nRows,2\n\nplanet,d\nMars,1.5\nVenus,0.7\n", "", "planet:Mars|Venus d=1.5|0.7"),
        ("x,y\n#N/A,1\nNA,-\n3,nan\n,4\n", "", "x=||3| y=1|||4"),
        ("element,Z\nNa,11\nNA,12\nNone,13\n", "", "element:Na||None Z=11|12|13"),
        ("x,y\n1,\n,\n,2\n3,4\n,\n", "", "x=1|||3 y=||2|4"),
        ("a,b\n\"x, \"\"y\"\"\nz\",1\n5\" nail,2\n", "", "a:x, \"y\"\nz|5\" nail b=1|2"),
        ("p,q\n$3.50,12%\n-$1,7.5%\n", "", "p[$]=3.5|-1 q[%]=12|7.5"),
        ("well,y\n1A,1\n2A,2\n", "", "well:1A|2A y=1|2"),
        ("doors\n2\n2\n4\n4\nmore\nmore\n", "", "doors:2|2|4|4|more|more"),
        ("t,y\n0:01:30,1\n1:00:00.5,2\n", "", "t[s]=90|3600.5 y=1|2"),
        ("x,y\n1,-999\nND,2\n3,-999.0\n", "--missing -999,ND", "x=1||3 y=|2|"),
        ("x,y,z\n01,2,a\n02,3,b\n", "--labels x --ignore z --unit y=cm", "x:01|02 y[cm]=2|3"),
        ("x;y\n1.234;1\n12;2\n", "--decimal comma", "x=1234|12 y=1|2"),
        ("x;y\n1.234;1\n12;2\n", "--decimal point", "x=1.234|12 y=1|2"),
        ("x:y\n1:2\n", "--separator :", "x=1 y=2"),
        ("7,8\nx,y\n1,2\n", "--skip 1", "x=1 y=2"),
        ("400,417\n1,2\n", "--header yes", "400=1 417=2"),
        ("a,b\nc,d\n", "--header no", "x1:a|c x2:b|d"),
        ("x,y\nwidgets,cogs\n1,2\n", "--units-row yes", "x[widgets]=1 y[cogs]=2"),
        ("k,y\nmedian,1\nmean,2\n", "--keep-footer", "k:median|mean y=1|2"),
        ("x,y\n1,2\n% checked\n3,4\n", "--comment %", "x=1|3 y=2|4"),
    ];
    for (content, flags, expected) in cases {
        assert_eq!(shown(&read(content, flags)), expected, "{content}");
    }
}

#[test]
fn dates_count_days() {
    let spellings = [
        ("2024-01-31", "2024-02-03", ""),
        ("2024/01/31", "2024/2/3", ""),
        ("31/01/2024", "03/02/2024", ""),
        ("1/31/24", "2/3/24", ""),
        ("31.01.2024", "03.02.2024", ""),
        ("31 Jan 2024", "3-Feb-24", ""),
        ("\"January 31, 2024\"", "\"Feb 3, 2024\"", ""),
        ("2024-01-31T02:00:00+02:00", "2024-02-03 12:00 AM", ""),
        ("31/01/2024", "03/02/2024", "--dates day-first"),
    ];
    for (first, second, flags) in spellings {
        let table = read(format!("when,y\n{first},1\n{second},2\n"), flags);
        assert_eq!(values(&table, "when"), [19_753.0, 19_756.0], "{first}");
        assert_eq!(shown(&table), "when[day]=2024-01-31|2024-02-03 y=1|2");
    }
    assert_eq!(values(&read("d\n01/02/1970 18:00\n", "--dates month-first"), "d"), [1.75]);
}

#[test]
fn headers_become_distinct_symbols_that_sympy_reads() {
    let headers = "lambda,E,µ,2θ,flow rate,flow_rate,x,x,Δt (s),sin(x),T(K),,% err,log,π,c (J/(kg K)),a[0]";
    let table = read(format!("{headers}\n{}", format!("{}5\n", "1.5,".repeat(16)).repeat(2)), "");
    let symbols: Vec<&str> = table.columns.iter().map(|column| &*column.symbol).collect();
    let expected = "lambda_ E mu _2theta flow_rate_2 flow_rate x x_2 Delta_t sin_x T x12 percent_err log_ pi_ c a_0";
    assert_eq!(symbols.join(" "), expected);
    let units: Vec<String> = table.columns.iter().flat_map(|column| &column.unit).map(ToString::to_string).collect();
    assert_eq!(units, ["s", "K", "J/(kg K)"]);
    assert_eq!(["Δt (s)", "Δt", "Delta_t"].map(|name| table.find(name).unwrap()), [8; 3]);
}

#[test]
fn brackets_that_tell_two_columns_apart_are_part_of_their_names() {
    let table = read("wing (left),wing (right),mass (dry),T (K),T (°C)\n1.5,2.5,3.5,300,27\n1.6,2.6,3.6,301,28\n", "");
    let symbols: Vec<&str> = table.columns.iter().map(|column| &*column.symbol).collect();
    assert_eq!(symbols, ["wing_left", "wing_right", "mass", "T", "T_2"]);
    assert_eq!(values(&table, "wing (right)"), [2.5, 2.6]);
    assert_eq!(table.columns[1].unit, None);
}

#[test]
fn the_index_that_pandas_writes_is_no_measurement() {
    for corner in ["", "Unnamed: 0"] {
        let file = format!("{corner},u,v\n7,1.5,2\n3,0.5,4\n900,2.5,1\n3,0.1,0\n");
        assert!(read(&file, "").columns[0].identifies);
        assert!(read(&file, "").summary().contains("taken for a frame's index"));
    }
    assert!(!read(",u,v\n7,1.5,2\n3,0.5,4\n900,2.5,1\n", "--numbers x1").columns[0].identifies);
    assert!(!read(",u,v\n0.7,1.5,2\n0.3,0.5,4\n9,2.5,1\n", "").columns[0].identifies);
    assert!(!read("7,1.5,2\n3,0.5,4\n900,2.5,1\n", "").columns[0].identifies);
}

#[test]
fn unique_names_and_counts_identify_rows_whatever_they_are_called() {
    let content = "a,b,c [s],id,e,f\n1,0,1,5,p,p\n2,1,2,6,q,q\n3,2,3,9,r,p\n";
    let marks =
        |flags| read(content, flags).columns.iter().map(|column| u8::from(column.identifies)).collect::<Vec<_>>();
    assert_eq!(marks(""), [1, 1, 0, 0, 1, 0]);
    assert_eq!(marks("--numbers a --id id"), [0, 1, 0, 1, 1, 0]);
    assert_eq!(read(content, "").row_name(1), "q");
    assert_eq!(read(content, "--id f").identifier().unwrap().name, "f");
}

#[test]
fn precision_is_that_recorded_in_a_file_or_the_shortest_in_memory() {
    let precision = |table: &Table| table.columns[0].numbers().map(|numbers| (numbers.step, numbers.digits)).unwrap();
    let cases = [("3.25 1", 0.01, 3), ("1200 7", 1.0, 4), ("4.87e24 1e25", 1e22, 3), ("0.0002 806.5", 1e-4, 4)];
    for (cells, step, digits) in cases {
        assert_eq!(precision(&read(format!("x\n{}\n", cells.replace(' ', "\n")), "")), (step, digits));
        let numbers = Cells::numbers(cells.split(' ').map(|cell| cell.parse().unwrap()).collect());
        assert_eq!(precision(&Table::from_columns("t", [("x", numbers)]).unwrap()), (step, digits));
    }
    assert_eq!(precision(&read("x\n2.500\n1\n", "")), (0.001, 4));
    assert!(Table::from_columns("t", [("x", Cells::numbers(vec![1.0])), ("y", Cells::labels(["a", "b"]))]).is_err());
    assert!(Table::from_columns("t", [("x", Cells::numbers(vec![f64::INFINITY]))]).is_err());
}

#[test]
fn the_summary_and_the_lines_account_for_the_whole_file() {
    let content = "Survey\n\nname;x;empty;notes\n;m;;\na;1,5;;p\n# dropped\n\nb;;;q\n;;;\nc;3;;r\nTotal;4,5;;\n";
    let table = read(content, "--ignore notes");
    assert_eq!([0, 1, 2].map(|row| table.line(row)), [5, 8, 10]);
    assert_eq!(
        table.summary(),
        "t.csv: 3 rows, 1 column of numbers, rows named by name, 1 gap; units in row 4, decimal commas; left out \
         2 lines above the table, 1 line below the table (`Total;4,5;;`), 1 comment line, 2 empty rows, \
         notes (ignored), empty (empty)"
    );
}

#[test]
fn labels_that_look_alike_stay_apart_and_are_pointed_out() {
    let table = read("state,y\ntreated,1\nTREATED,2\ntreated,4\n", "");
    assert_eq!(table.columns[0].labels().unwrap().names.len(), 2);
    assert_eq!(table.guesses, ["`treated` and `TREATED` are two labels in state"]);
}
