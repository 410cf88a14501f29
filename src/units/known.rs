//! The units that are understood.

use std::f64::consts::PI;

/// A symbol's size in SI units, and its dimension.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Meaning {
    pub scale: f64,
    pub dimension: Exponents,
}

type Exponents = [i8; 8];

const fn of(length: i8, mass: i8, time: i8, current: i8) -> Exponents {
    [length, mass, time, current, 0, 0, 0, 0]
}

const NUMBER: Exponents = of(0, 0, 0, 0);
const LENGTH: Exponents = of(1, 0, 0, 0);
const AREA: Exponents = of(2, 0, 0, 0);
const VOLUME: Exponents = of(3, 0, 0, 0);
const MASS: Exponents = of(0, 1, 0, 0);
const TIME: Exponents = of(0, 0, 1, 0);
const RATE: Exponents = of(0, 0, -1, 0);
const SPEED: Exponents = of(1, 0, -1, 0);
const FORCE: Exponents = of(1, 1, -2, 0);
const PRESSURE: Exponents = of(-1, 1, -2, 0);
const ENERGY: Exponents = of(2, 1, -2, 0);
const POWER: Exponents = of(2, 1, -3, 0);
const CHARGE: Exponents = of(0, 0, 1, 1);
const TEMPERATURE: Exponents = [0, 0, 0, 0, 1, 0, 0, 0];
const INFORMATION: Exponents = [0, 0, 0, 0, 0, 0, 0, 1];

const CELSIUS: &str = "degC|°C|ºC|˚C|℃|° C|deg C|deg_C|degrees C|degrees Celsius|Celsius|celsius";
const FAHRENHEIT: &str = "degF|°F|ºF|˚F|℉|° F|deg F|deg_F|degrees F|degrees Fahrenheit|Fahrenheit|fahrenheit";

/// Each unit's spellings, its size and its dimension.
type Units = [(&'static str, f64, Exponents)];

/// Units that take an SI prefix.
const METRIC: &Units = &[
    ("m|metre|meter", 1.0, LENGTH),
    ("g|gram", 1e-3, MASS),
    ("s|sec|second", 1.0, TIME),
    ("A|amp|ampere", 1.0, of(0, 0, 0, 1)),
    ("K|°K|degK|kelvin", 1.0, TEMPERATURE),
    ("mol|mole", 1.0, [0, 0, 0, 0, 0, 1, 0, 0]),
    ("M|molar", 1e3, [-3, 0, 0, 0, 0, 1, 0, 0]),
    ("cd|candela|lm|lumen", 1.0, [0, 0, 0, 0, 0, 0, 1, 0]),
    ("lx|lux", 1.0, [-2, 0, 0, 0, 0, 0, 1, 0]),
    ("bit", 1.0, INFORMATION),
    ("B|byte", 8.0, INFORMATION),
    ("rad|radian", 1.0, NUMBER),
    ("L|l|litre|liter", 1e-3, VOLUME),
    ("Hz|hertz", 1.0, RATE),
    ("Bq|becquerel", 1.0, RATE),
    ("N|newton", 1.0, FORCE),
    ("Pa|pascal", 1.0, PRESSURE),
    ("bar", 1e5, PRESSURE),
    ("Torr|torr", 101_325.0 / 760.0, PRESSURE),
    ("J|joule", 1.0, ENERGY),
    ("eV", 1.602_176_634e-19, ENERGY),
    ("cal|calorie", 4.184, ENERGY),
    ("Wh", 3600.0, ENERGY),
    ("W|watt", 1.0, POWER),
    ("C|coulomb", 1.0, CHARGE),
    ("Ah", 3600.0, CHARGE),
    ("V|volt", 1.0, of(2, 1, -3, -1)),
    ("ohm|Ohm|\u{3a9}|\u{2126}", 1.0, of(2, 1, -3, -2)),
    ("S|siemens", 1.0, of(-2, -1, 3, 2)),
    ("F|farad", 1.0, of(-2, -1, 4, 2)),
    ("H|henry", 1.0, of(2, 1, -2, -2)),
    ("T|tesla", 1.0, of(0, 1, -2, -1)),
    ("Wb|weber", 1.0, of(2, 1, -2, -1)),
    ("Gy|Sv", 1.0, of(2, 0, -2, 0)),
    ("Da|dalton|amu|u", 1.660_539_069e-27, MASS),
    ("pc|parsec", 3.085_677_581_491_367e16, LENGTH),
    ("yr|year", 31_557_600.0, TIME),
];

/// Units that take none. They are looked up first, so `min` is no milli-inch and `ft` no femtotonne.
const PLAIN: &Units = &[
    ("%|percent", 0.01, NUMBER),
    ("‰", 1e-3, NUMBER),
    ("ppm", 1e-6, NUMBER),
    ("ppb", 1e-9, NUMBER),
    ("sr|count", 1.0, NUMBER),
    ("deg|°|º|degree", PI / 180.0, NUMBER),
    ("arcmin", PI / 10_800.0, NUMBER),
    ("arcsec", PI / 648_000.0, NUMBER),
    ("mas", PI / 648e6, NUMBER),
    ("rev|turn", 2.0 * PI, NUMBER),
    ("min|minute", 60.0, TIME),
    ("h|hr|hour", 3600.0, TIME),
    ("d|day", 86_400.0, TIME),
    ("wk|week", 604_800.0, TIME),
    ("month", 2_629_800.0, TIME),
    ("rpm|bpm", 1.0 / 60.0, RATE),
    ("\u{c5}|\u{212b}|angstrom", 1e-10, LENGTH),
    ("micron", 1e-6, LENGTH),
    ("in|inch|inches", 0.0254, LENGTH),
    ("ft|foot|feet", 0.3048, LENGTH),
    ("yd|yard", 0.9144, LENGTH),
    ("mi|mile", 1609.344, LENGTH),
    ("au|AU", 149_597_870_700.0, LENGTH),
    ("ly|light year", 9_460_730_472_580_800.0, LENGTH),
    ("ha|hectare", 1e4, AREA),
    ("acre", 4_046.856_422_4, AREA),
    ("cc", 1e-6, VOLUME),
    ("gal|gallon", 3.785_411_784e-3, VOLUME),
    ("mph", 0.447_04, SPEED),
    ("kph", 1.0 / 3.6, SPEED),
    ("knot", 1852.0 / 3600.0, SPEED),
    ("t|tonne", 1e3, MASS),
    ("lb|lbs|pound", 0.453_592_37, MASS),
    ("oz|ounce", 0.028_349_523_125, MASS),
    ("Msun|M_sun|M☉", 1.988_41e30, MASS),
    ("dyn|dyne", 1e-5, FORCE),
    ("lbf", 4.448_221_615_260_5, FORCE),
    ("kgf", 9.806_65, FORCE),
    ("atm", 101_325.0, PRESSURE),
    ("psi", 6_894.757_293_168, PRESSURE),
    ("mmHg|mm Hg", 133.322_387_415, PRESSURE),
    ("cmHg|cm Hg", 1_333.223_874_15, PRESSURE),
    ("inHg|in Hg", 3_386.388_640_341, PRESSURE),
    ("cP", 1e-3, of(-1, 1, -1, 0)),
    ("Nm", 1.0, ENERGY),
    ("erg", 1e-7, ENERGY),
    ("BTU|Btu", 1_055.055_852_62, ENERGY),
    ("hp", 745.699_871_582_27, POWER),
    ("esu|statC", 3.335_640_951_981_52e-10, CHARGE),
    ("gauss", 1e-4, of(0, 1, -2, -1)),
    (CELSIUS, 1.0, TEMPERATURE),
    (FAHRENHEIT, 5.0 / 9.0, TEMPERATURE),
    ("degR|°R|rankine", 5.0 / 9.0, TEMPERATURE),
];

const PREFIXES: &[(&str, f64)] = &[
    ("", 1.0),
    ("P|peta", 1e15),
    ("T|tera", 1e12),
    ("G|giga", 1e9),
    ("M|mega", 1e6),
    ("k|kilo", 1e3),
    ("h|hecto", 1e2),
    ("d|deci", 1e-1),
    ("c|centi", 1e-2),
    ("m|milli", 1e-3),
    ("u|\u{b5}|\u{3bc}|micro", 1e-6),
    ("n|nano", 1e-9),
    ("p|pico", 1e-12),
    ("f|femto", 1e-15),
];

/// Symbols that look like a prefix and a unit, and are neither.
const LOOKALIKES: &str = "pH|dB|dBm|PM";

fn spells(spellings: &str, symbol: &str) -> bool {
    spellings.split('|').any(|spelling| spelling == symbol)
}

fn find(units: &Units, symbol: &str) -> Option<Meaning> {
    let singular = symbol.strip_suffix('s').filter(|stem| stem.len() > 2 || matches!(*stem, "hr" | "yr"));
    let is_it = |spellings| spells(spellings, symbol) || singular.is_some_and(|stem| spells(spellings, stem));
    units.iter().find(|unit| is_it(unit.0)).map(|&(_, scale, dimension)| Meaning { scale, dimension })
}

/// What `symbol` stands for: a unit, with any prefix, or a plain number such as the 10 of `10^6 km`.
pub(super) fn meaning(symbol: &str) -> Option<Meaning> {
    if symbol.starts_with(|c: char| c.is_ascii_digit()) {
        let scale = symbol.parse().ok().filter(|scale: &f64| scale.is_normal())?;
        return Some(Meaning { scale, dimension: NUMBER });
    }
    let mut prefixes = PREFIXES.iter().flat_map(|&(spellings, by)| spellings.split('|').map(move |text| (text, by)));
    let prefixed = |(prefix, by): (&str, f64)| {
        find(METRIC, symbol.strip_prefix(prefix)?).map(|unit| Meaning { scale: unit.scale * by, ..unit })
    };
    find(PLAIN, symbol).or_else(|| prefixes.find_map(prefixed)).filter(|_| !spells(LOOKALIKES, symbol))
}

/// Whether two symbols are spellings of one unit.
pub(super) fn same(a: &str, b: &str) -> bool {
    a == b || meaning(a).is_some_and(|unit| Some(unit) == meaning(b))
}

/// For a scale that does not start at true zero: how far above it starts, and the like scale that does.
pub(super) fn temperature_scale(symbol: &str) -> Option<(f64, &'static str)> {
    let scales = [(CELSIUS, (273.15, "K")), (FAHRENHEIT, (459.67, "degR"))];
    scales.into_iter().find(|(spellings, _)| spells(spellings, symbol)).map(|(_, scale)| scale)
}
