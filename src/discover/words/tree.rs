//! A small decision tree, grown best split first by information gain (Quinlan 1986), for as long as a split pays for
//! its own description (Quinlan and Rivest 1989).

/// A split must settle this share of the doubt that there was at the root. Smaller ones only make the rules long.
const LEAST_SETTLED: f64 = 0.03;

/// One test on the way to a leaf: whether a feature is at least some value. A gap is not.
#[derive(Clone, Copy)]
pub struct Test {
    pub feature: usize,
    /// The values on either side of the cut.
    pub gap: [f64; 2],
    pub is_above: bool,
}

impl Test {
    /// The number with the fewest digits in the middle half of the gap.
    pub fn cut(&self) -> f64 {
        let ([low, high], middle) = (self.gap, self.gap[0].midpoint(self.gap[1]));
        let rounded = (0..17).filter_map(|digits| format!("{middle:.digits$e}").parse().ok());
        rounded.into_iter().find(|own: &f64| (own - middle).abs() <= 0.25 * (high - low)).unwrap_or(middle)
    }
}

/// A leaf, with the tests that lead to it.
pub struct Leaf {
    pub tests: Vec<Test>,
    pub class: usize,
    pub rows: Vec<usize>,
}

/// Rows with their classes.
pub struct Examples<'a> {
    /// By feature and then by row. Of equally good features, the first is used.
    pub features: Vec<&'a [f64]>,
    pub labels: &'a [usize],
    pub classes: usize,
}

impl Examples<'_> {
    /// The leaves of a tree for these rows.
    pub fn grow(&self, rows: Vec<usize>, most_leaves: usize) -> Vec<Leaf> {
        let own = |&count: &usize| count as f64 * (rows.len() as f64 / count.max(1) as f64).ln();
        let least = LEAST_SETTLED * self.counts(&rows).iter().map(own).sum::<f64>();
        let mut leaves = vec![(self.best_split(&rows, least), self.leaf(Vec::new(), rows))];
        while leaves.len() < most_leaves {
            let splits = leaves.iter().enumerate().filter_map(|(place, (split, _))| Some((place, (*split)?)));
            let Some((place, (_, test))) = splits.max_by(|a, b| a.1.0.total_cmp(&b.1.0)) else { break };
            let parent = leaves.remove(place).1;
            for is_above in [false, true] {
                let test = Test { is_above, ..test };
                let rows = self.passing(&[test], &parent.rows);
                leaves.push((self.best_split(&rows, least), self.leaf([&parent.tests[..], &[test]].concat(), rows)));
            }
        }
        self.joined(leaves.into_iter().map(|(_, leaf)| leaf).collect())
    }

    /// Those of the rows that pass every test.
    pub fn passing(&self, tests: &[Test], rows: &[usize]) -> Vec<usize> {
        tests.iter().fold(rows.to_vec(), |mut rows, test| {
            let cut = test.cut();
            rows.retain(|&row| (self.features[test.feature][row] >= cut) == test.is_above);
            rows
        })
    }

    fn counts(&self, rows: &[usize]) -> Vec<usize> {
        let mut counts = vec![0; self.classes];
        rows.iter().for_each(|&row| counts[self.labels[row]] += 1);
        counts
    }

    fn leaf(&self, tests: Vec<Test>, rows: Vec<usize>) -> Leaf {
        let counts = self.counts(&rows);
        Leaf { tests, class: (0..self.classes).max_by_key(|&class| counts[class]).unwrap_or(0), rows }
    }

    /// The split that saves most nats, if one saves `least`, and more than it takes to name it.
    fn best_split(&self, rows: &[usize], least: f64) -> Option<(f64, Test)> {
        let spread: Vec<f64> = (0..=rows.len()).map(|count| count as f64 * (count.max(1) as f64).ln()).collect();
        let all = self.counts(rows);
        let whole = spread[rows.len()] - all.iter().map(|&count| spread[count]).sum::<f64>();
        let (mut least, mut best) = (((self.features.len() * rows.len()) as f64).ln().max(least), None);
        for (feature, values) in self.features.iter().enumerate() {
            let mut order: Vec<usize> = rows.iter().copied().filter(|&row| values[row].is_finite()).collect();
            order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
            let mut above = vec![0; self.classes];
            for (passed, pair) in (1..).zip(order.windows(2)) {
                above[self.labels[pair[0]]] += 1;
                let within: f64 = above.iter().zip(&all).map(|(&own, all)| spread[own] + spread[all - own]).sum();
                let gain = whole - (spread[passed] + spread[rows.len() - passed] - within);
                if gain > least + 1e-9 && values[pair[1]] < values[pair[0]] {
                    let test = Test { feature, gap: [values[pair[1]], values[pair[0]]], is_above: true };
                    (least, best) = (gain, Some((gain, test)));
                }
            }
        }
        best
    }

    /// The leaves, with sisters of one class made one.
    fn joined(&self, mut leaves: Vec<Leaf>) -> Vec<Leaf> {
        let path = |leaf: &Leaf| {
            let last = leaf.tests.len().saturating_sub(1);
            let step = |(at, test): (usize, &Test)| (test.feature, test.gap, test.is_above && at < last);
            (leaf.class, leaf.tests.iter().enumerate().map(step).collect::<Vec<_>>())
        };
        loop {
            let mut pairs = (0..leaves.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
            let Some((first, second)) = pairs.find(|&(a, b)| path(&leaves[a]) == path(&leaves[b])) else {
                return leaves;
            };
            let rows = leaves.remove(second).rows;
            leaves[first].rows.extend(rows);
            leaves[first].tests.pop();
        }
    }
}
