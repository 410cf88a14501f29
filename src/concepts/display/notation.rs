//! Definitions as formulas. A part is called by its name if it has one, and is otherwise written out.

use std::fmt;

use super::Writer;
use crate::concepts::language::{CALLED, Expression, INFIX, Primitive, Program, Value};
use crate::concepts::term::{Repeats, Side, Sort, Term};
use crate::frames::FrameId as Id;

/// How tightly a call or a letter binds. A phrase of words binds at 0.
const TIGHT: u8 = 9;
/// How tightly a product binds. Anything looser needs brackets as the term of a sum.
const PRODUCT: u8 = 6;
/// Parts of more unnamed steps than this are called by their ids.
const MOST_WRITTEN_OUT: u32 = 4;

/// A formula, and how tightly it binds.
#[derive(Clone)]
pub struct Text(pub String, u8);

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

pub fn letter(name: impl ToString) -> Text {
    Text(name.to_string(), TIGHT)
}

fn phrase(words: String) -> Text {
    Text(words, 0)
}

impl Text {
    /// In brackets, unless it is a call or a letter.
    pub fn bracketed(&self) -> Self {
        letter(self.within(TIGHT))
    }

    /// In brackets if it is a phrase of words, whose end would not show.
    pub fn closed(&self) -> String {
        self.within(1)
    }

    fn within(&self, binds: u8) -> String {
        if self.1 < binds { format!("({})", self.0) } else { self.0.clone() }
    }
}

impl Writer<'_> {
    /// A concept's definition, as a formula in n, or in a and b.
    pub fn definition(self, id: Id) -> String {
        self.weakening(id).unwrap_or_else(|| self.defining(&self.concept(id).term, self.concept(id).sort))
    }

    /// A weakened definition, told by the test that it has lost.
    fn weakening(self, id: Id) -> Option<String> {
        let Term::Written(weak) = &self.concept(id).term else { return None };
        let parent = *self.frames[id].provenance.parents.first()?;
        let Term::Written(strict) = &self.concept(parent).term else { return None };
        let test = self.expression(strict, lost_test(&strict.body, &weak.body)?).0;
        let name = self.handle(parent);
        let test = test.replace("itself(", &format!("{name}("));
        Some(format!("like {name}({}), but without the test {test}", strict.arguments.join(", ")))
    }

    pub(super) fn defining(self, term: &Term, sort: Sort) -> String {
        let body = self.term(term, &[letter(if sort.is_tabled() { "n" } else { "a" }), letter("b")], 0);
        match (term, sort) {
            (Term::Written(program), _) => format!("{} ↦ {body}", program.arguments.join(", ")),
            (Term::Tallies(_) | Term::Restricted(..), _) => body.0,
            (_, Sort::Class) => format!("the n for which {body}"),
            _ => body.0,
        }
    }

    /// A concept applied to arguments. `depth` counts the variables that are bound already.
    pub(super) fn apply(self, id: Id, arguments: &[Text], depth: usize) -> Text {
        let concept = self.concept(id);
        let arguments = &arguments[..arguments.len().min(concept.signature().takes.len())];
        let is_renamed = concept.name.is_some() && !concept.action.is_empty();
        if let Some(found) = self.familiar(id).filter(|_| !is_renamed)
            && let Some(pattern) = &found.entry.write
        {
            let (a, b) = (&arguments[0], &arguments[arguments.len() - 1]);
            let (a, b) = if found.is_turned { (b, a) } else { (a, b) };
            // Only + and × are left to the reader to group.
            let binds = found.entry.binds.unwrap_or(0);
            let (left_binds, right_binds) = match binds {
                0 => (0, 0),
                _ if pattern.contains("({a})") => (0, 0),
                5 | 6 => (binds, binds + 1),
                _ => (TIGHT, TIGHT),
            };
            let left = a.within(left_binds);
            let (before, after) = pattern.split_once("{b}").unwrap_or((pattern, ""));
            let right = if pattern.contains("{b}") { b.within(right_binds) } else { String::new() };
            let filled = format!("{}{right}{}", before.replace("{a}", &left), after.replace("{a}", &left));
            return Text(filled, found.entry.binds.unwrap_or(TIGHT));
        }
        let is_short = concept.sort.is_tabled() && self.unnamed_steps(id) <= MOST_WRITTEN_OUT && depth < 4;
        match (self.name(id), concept.sort) {
            (None, _) if is_short && !matches!(concept.term, Term::Written(_)) => {
                self.term(&concept.term, arguments, depth)
            }
            (_, Sort::Class) => phrase(format!("{} is in {}", arguments[0], self.handle(id))),
            (_, Sort::Collection) => phrase(format!("{} of {}", self.handle(id), arguments[0].within(1))),
            _ => {
                let listed: Vec<&str> = arguments.iter().map(|argument| &*argument.0).collect();
                letter(format!("{}({})", self.handle(id), listed.join(", ")))
            }
        }
    }

    fn unnamed_steps(self, id: Id) -> u32 {
        let unnamed = self.concept(id).term.parts().into_iter().filter(|&part| self.name(part).is_none());
        1 + unnamed.map(|part| self.unnamed_steps(part)).sum::<u32>()
    }

    pub(super) fn side(self, side: Side, argument: &Text, depth: usize) -> Text {
        side.map_or_else(|| argument.clone(), |id| self.apply(id, std::slice::from_ref(argument), depth))
    }

    /// A class as a plural noun.
    pub(super) fn members(self, class: Id, depth: usize) -> String {
        let variable = bound(depth);
        let described =
            || format!("{{{variable} : {}}}", self.apply(class, std::slice::from_ref(&variable), depth + 1));
        self.name(class).map_or_else(described, str::to_owned)
    }

    /// The noun for an operation's result.
    pub(super) fn result(self, operation: Id) -> String {
        let noun = self.familiar(operation).and_then(|found| found.entry.result.clone());
        noun.unwrap_or_else(|| self.handle(operation))
    }

    /// "a product of different primes", and the like.
    pub(super) fn assembly(self, operation: Id, class: Id, repeats: Repeats, depth: usize) -> String {
        let different = if repeats == Repeats::Barred { "different " } else { "" };
        format!("a {} of {different}{}", self.result(operation), self.members(class, depth))
    }

    /// A sum or a product in signs, if the writer uses them.
    fn in_signs(self, term: &Term, n: &Text, depth: usize) -> Option<Text> {
        let k = bound(depth);
        let (operation, limits, function) = match *term {
            _ if !self.is_symbolic || n.1 == 0 => return None,
            Term::Accumulate(operation, function) => (operation, format!("_{{{k} = 1}}^{{{n}}}"), function),
            Term::Fold(operation, bags, function) if self.familiar(bags)?.entry.name == "divisors" => {
                (operation, format!("_{{{k} | {n}}}"), function)
            }
            _ => return None,
        };
        let sign = [("sum", '∑'), ("product", '∏')].into_iter().find(|own| own.0 == self.result(operation))?.1;
        Some(Text(format!("{sign}{limits} {}", self.side(function, &k, depth + 1).within(PRODUCT)), 4))
    }

    /// A term's own step, written out.
    pub(super) fn term(self, term: &Term, arguments: &[Text], depth: usize) -> Text {
        use Term::*;
        if let Some(text) = self.in_signs(term, &arguments[0], depth) {
            return text;
        }
        let (n, b, k) = (&arguments[0], &arguments[arguments.len() - 1], &bound(depth));
        let one = |id: Id, x: &Text| self.apply(id, std::slice::from_ref(x), depth + 1);
        let of = |id: Id| self.apply(id, std::slice::from_ref(n), depth);
        let two = |id: Id, x: &Text, y: &Text| self.apply(id, &[x.clone(), y.clone()], depth);
        let side = |side: Side| self.side(side, n, depth).within(1);
        let operand = |side: Side| self.side(side, n, depth);
        let (members, m) =
            (|class: Id| self.members(class, depth), n.within(if term.is_pointwise() { 1 } else { TIGHT }));
        let (handle, result) = (|id: Id| self.handle(id), |id: Id| self.result(id));
        phrase(match *term {
            Written(ref program) => return self.expression(program, &program.body),
            Canonical(relation) => format!("the simplest bag that ‘{}’ cannot tell from {m}", handle(relation)),
            Tallies(map) => {
                let atom = &self.names.atoms[0];
                format!(
                    "the values of {}, which are {{}}, {{{atom}}}, {{{atom}, {atom}}}, …, written 0, 1, 2, …",
                    handle(map)
                )
            }
            Restricted(inner, class) => format!("{}, restricted to {}", handle(inner), handle(class)),
            Repeat(op) => format!("{}, with b copies of a", two(op, n, &two(op, n, &letter("…")))),
            Residue(op) => format!("what is left of a when a ↦ {} can go no further", two(op, n, b)),
            Rounds(op) => format!("how often a ↦ {} can be applied", two(op, n, b)),
            Undo(op, place) => {
                let (left, right) = place.arrange(k, b);
                format!("the {k} with {} = a", two(op, left, right))
            }
            Meet(order) => format!("the greatest {k} such that {} and {}", two(order, k, n), two(order, k, b)),
            Join(order) => format!("the least {k} such that {} and {}", two(order, n, k), two(order, b, k)),
            Reaches(op) => format!("{} = b for some {k}", two(op, n, k)),
            Level(op, value) => format!("{} = {value}", two(op, n, b)),
            Unrelated(relation) => format!("not ({})", two(relation, n, b)),
            Sources(op) => format!("{{{k} : {} = {m} for some x}}", two(op, k, &letter("x"))),
            Related(relation) => format!("{{{k} ≤ {m} : {}}}", two(relation, k, n)),
            Proper(bags) => format!("{} other than {m}", of(bags)),
            Sift(bags, class) => format!("{} that are among the {}", of(bags), members(class)),
            Parts(op, class, repeats) => format!("parts of {m} as {}", self.assembly(op, class, repeats, depth)),
            Coalesce(op) => return two(op, n, n),
            Fix(op, place, constant) => {
                let (left, right) = place.arrange(letter(constant), n.clone());
                return two(op, &left, &right);
            }
            Compose(outer, inner) | Preimage(inner, outer) => return self.apply(outer, &[of(inner)], depth),
            Combine(op, left, right) => return two(op, &operand(left), &operand(right)),
            Compare(relation, left, right) => two(relation, &letter(side(left)), &letter(side(right))).0,
            Inverse(function) => format!("the {k} with {} = {m}", one(function, k)),
            Recur(op, second) => {
                format!(
                    "term {m} of 1, {second}, …, where a and b are followed by {}",
                    two(op, &letter("b"), &letter("a"))
                )
            }
            Count(bags) => format!("the number of {}", of(bags)),
            Fold(op, bags, None) => format!("the {} of the {}", result(op), of(bags)),
            Fold(op, bags, Some(f)) => {
                format!("the {} of {} over {k} in the {}", result(op), one(f, k).within(PRODUCT), one(bags, n))
            }
            Accumulate(op, None) => format!("the {} of 1, …, {m}", result(op)),
            Accumulate(op, Some(f)) => {
                format!("the {} of {} for {k} = 1, …, {m}", result(op), one(f, k).within(PRODUCT))
            }
            Amass(op, class) => format!("the {} of the first {m} {}", result(op), members(class)),
            Census(class) => format!("the number of {} up to {m}", members(class)),
            Nth(class) => format!("the {}th of the {}", n.within(TIGHT), members(class)),
            Next(class) => format!("the least of the {} above {m}", members(class)),
            Gap(class) => format!("the gap after the {}th of the {}", n.within(TIGHT), members(class)),
            Splits(op, class) => {
                format!("the number of ways to write {m} as a {} of two {}", result(op), members(class))
            }
            Ways(op, class, repeats) => {
                format!("the number of ways to write {m} as {}", self.assembly(op, class, repeats, depth))
            }
            Range(f, None) => format!("{m} = {} for some {k}", one(f, k)),
            Range(f, Some(class)) => format!("{m} = {} where {}", one(f, k), one(class, k)),
            Where(f, value) => format!("{} {} {value}", of(f), if of(f).1 == 0 { "is" } else { "=" }),
            Records(f) => format!("{} is greater than ever before", of(f)),
            Not(class) => negated(of(class)),
            Both(s, t) => format!("{} and {}", of(s), of(t)),
            Except(s, t) => format!("{} but {}", of(s), negated(of(t))),
            Stays(f, class) => format!("{} and {}", of(class), self.apply(class, &[of(f)], depth)),
            Pairs(op, class) => format!("{m} is a {} of two {}", result(op), members(class)),
        })
    }

    fn expression(self, program: &Program, node: &Expression) -> Text {
        let (name, parts) = match node {
            Expression::Argument(place) => return letter(program.arguments.get(*place).map_or("?", |name| name)),
            Expression::Constant(value) => return letter(self.value(*value)),
            Expression::Call(callee, parts) => {
                (callee.map_or_else(|| "itself".to_owned(), |id| self.handle(id)), parts)
            }
            Expression::Apply(primitive, parts) => {
                let texts: Vec<Text> = parts.iter().map(|part| self.expression(program, part)).collect();
                match (INFIX.iter().find(|infix| infix.0 == *primitive), &texts[..]) {
                    (Some(&(_, sign, binds)), [left, right]) => {
                        return Text(format!("{} {sign} {}", left.within(binds), right.within(binds + 1)), binds);
                    }
                    (_, [test, yes, no]) if *primitive == Primitive::If => {
                        return phrase(format!("if {test} then {yes} else {no}"));
                    }
                    _ => (
                        CALLED.iter().find(|called| called.0 == *primitive).map_or("?", |called| called.1).to_owned(),
                        parts,
                    ),
                }
            }
        };
        let parts: Vec<String> = parts.iter().map(|part| self.expression(program, part).0).collect();
        letter(format!("{name}({})", parts.join(", ")))
    }

    pub(super) fn value(self, value: Value) -> String {
        let atom = |atom: u8| self.names.atoms.get(usize::from(atom)).map_or("?", |name| name);
        match value {
            Value::None => "none".to_owned(),
            Value::Unknown => "unknown".to_owned(),
            Value::Truth(holds) => holds.to_string(),
            Value::Atom(which) => atom(which).to_owned(),
            Value::Bag(bag) => format!("{{{}}}", Vec::from_iter(bag.members().map(atom)).join(", ")),
            Value::Number(number) => number.to_string(),
        }
    }
}

/// The conjunct of `strict` that `weak` lacks.
fn lost_test<'a>(strict: &'a Expression, weak: &Expression) -> Option<&'a Expression> {
    match (strict, weak) {
        (Expression::Apply(Primitive::And, tests), _) if tests.contains(weak) => {
            tests.iter().find(|test| *test != weak)
        }
        (Expression::Apply(_, parts), Expression::Apply(_, weaker)) => {
            parts.iter().zip(weaker).find(|(a, b)| a != b).and_then(|(a, b)| lost_test(a, b))
        }
        _ => None,
    }
}

/// The letter for a variable that is bound inside `depth` others.
fn bound(depth: usize) -> Text {
    letter(["k", "j", "i", "h", "g"][depth.min(4)])
}

fn negated(Text(words, _): Text) -> String {
    let is_simple = |verb: &str| {
        words.matches(verb).count() == 1
            && !["and", "but", "for some", "where", "not", "{"].iter().any(|word| words.contains(word))
    };
    match [(" is ", " is not "), (" = ", " ≠ "), (" divides ", " does not divide ")]
        .into_iter()
        .find(|(verb, _)| is_simple(verb))
    {
        Some((verb, denied)) => words.replace(verb, denied),
        None => format!("not ({words})"),
    }
}
