//! What a user may ask of the law finder.

/// The settings of one search. The default names no target and sets no limit.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Finding laws")]
#[non_exhaustive]
pub struct Settings {
    /// The column to find a formula for [default: look for every law among the columns]
    #[arg(long, value_name = "COLUMN")]
    pub target: Option<String>,
    /// The column that holds the target's error bars (standard errors)
    #[arg(long, value_name = "COLUMN", requires = "target", conflicts_with = "weights")]
    pub errors: Option<String>,
    /// The column that holds each row's weight (one over its variance)
    #[arg(long, value_name = "COLUMN", requires = "target")]
    pub weights: Option<String>,
    /// A form of your own, such as 'a*exp(-b*t) + c', to fit and to rank against what is found (repeatable)
    #[arg(long = "form", value_name = "FORMULA", requires = "target", allow_hyphen_values = true)]
    pub forms: Vec<String>,
    /// A term that you expect in the law, such as 'v/c' (repeatable)
    #[arg(long = "term", value_name = "FORMULA", allow_hyphen_values = true)]
    pub terms: Vec<String>,
    /// The only operators allowed beside + - * / and whole powers: any of sqrt, pow, abs, exp, log, sin, cos, tan,
    /// tanh, sinh, cosh, asin, acos and atan, or none
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub operators: Option<Vec<String>>,
    /// The most mentions of columns, functions and constants by group that a formula may have
    #[arg(long, value_name = "N")]
    pub max_size: Option<usize>,
    /// The budget of work, in rough seconds of one core; unlike --time-limit it gives the same result on every run
    /// [default: 12]
    #[arg(long, value_name = "SECONDS")]
    pub effort: Option<f64>,
}
