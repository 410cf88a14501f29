pub fn constant_units() {}
