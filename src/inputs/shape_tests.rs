//! Holds each shape against a check that is written by hand, and shares no code with the notation.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;
use std::str::Lines;

use rand::{RngExt, SeedableRng};

use super::InputFormat;
use super::random::{Random, pick};
use crate::problem::roles::Description;

/// Takes its part of an input, and returns `None` if that is invalid.
type Check = fn(&mut Lines) -> Option<()>;

fn need(holds: bool) -> Option<()> {
    holds.then_some(())
}

fn row(lines: &mut Lines) -> Option<Vec<i64>> {
    lines
        .next()?
        .split_whitespace()
        .map(|word| word.parse().ok())
        .collect()
}

fn list(lines: &mut Lines, length: i64, range: RangeInclusive<i64>) -> Option<Vec<i64>> {
    row(lines).filter(|values| {
        values.len() as i64 == length && values.iter().all(|value| range.contains(value))
    })
}

fn one(lines: &mut Lines, range: RangeInclusive<i64>) -> Option<i64> {
    Some(list(lines, 1, range)?[0])
}

fn all_differ<T: Ord>(items: impl IntoIterator<Item = T>) -> Option<()> {
    let mut seen = BTreeSet::new();
    need(items.into_iter().all(|item| seen.insert(item)))
}

/// Reads `n m` and the edges of a simple graph, with vertices from 0.
fn graph(lines: &mut Lines, most_edges: i64) -> Option<(usize, Vec<(usize, usize)>)> {
    let [n @ 2..=100_000, m] = row(lines)?[..] else {
        return None;
    };
    need((1..=most_edges).contains(&m))?;
    let edges = (0..m)
        .map(|_| list(lines, 2, 1..=n).map(|ends| (ends[0] as usize - 1, ends[1] as usize - 1)));
    let edges: Vec<_> = edges.collect::<Option<_>>()?;
    need(edges.iter().all(|(u, v)| u != v))?;
    all_differ(edges.iter().map(|&(u, v)| (u.min(v), u.max(v))))?;
    Some((n as usize, edges))
}

fn is_connected(n: usize, edges: &[(usize, usize)]) -> bool {
    let mut neighbours = vec![Vec::new(); n];
    for &(u, v) in edges {
        neighbours[u].push(v);
        neighbours[v].push(u);
    }
    let (mut seen, mut waiting) = (HashSet::from([0]), vec![0]);
    while let Some(vertex) = waiting.pop() {
        waiting.extend(neighbours[vertex].iter().filter(|&&next| seen.insert(next)));
    }
    seen.len() == n
}

const SHAPES: [(&str, Check); 19] = [
    ("n 2..2e5; p[n-1] 1..i", |lines| {
        let n = one(lines, 2..=200_000)?;
        need(
            list(lines, n - 1, 1..=n)?
                .iter()
                .zip(1..)
                .all(|(&p, i)| p <= i),
        )
    }),
    ("n 2..1e5; a[n] 1..n distinct where a != i", |lines| {
        let n = one(lines, 2..=100_000)?;
        let a = list(lines, n, 1..=n)?;
        need(a.iter().zip(1..).all(|(&a, i)| a != i)).and(all_differ(a))
    }),
    ("n 1..1e5; a[n] 1..9 where a[i] != a[i-1]", |lines| {
        let n = one(lines, 1..=100_000)?;
        need(
            list(lines, n, 1..=9)?
                .windows(2)
                .all(|pair| pair[0] != pair[1]),
        )
    }),
    ("n 1..500; n lines: a[i] 0..99", |lines| {
        (1..=one(lines, 1..=500)?).try_for_each(|i| list(lines, i, 0..=99).map(drop))
    }),
    (
        "n 1..100; n lines: d[n] 0..1000 symmetric where i != j or d == 0",
        |lines| {
            let n = one(lines, 1..=100)?;
            let d: Vec<_> = (0..n)
                .map(|_| list(lines, n, 0..=1000))
                .collect::<Option<_>>()?;
            need((0..d.len()).all(|i| d[i][i] == 0 && (0..i).all(|j| d[i][j] == d[j][i])))
        },
    ),
    (
        "n 2..1e5, m 1..2e5; m lines: u v 1..n simple dag",
        |lines| {
            let (n, edges) = graph(lines, 200_000)?;
            let (mut entering, mut leaving) = (vec![0; n], vec![Vec::new(); n]);
            for (u, v) in edges {
                entering[v] += 1;
                leaving[u].push(v);
            }
            let mut free: Vec<_> = (0..n).filter(|&vertex| entering[vertex] == 0).collect();
            for _ in 0..n {
                for &next in &leaving[free.pop()?] {
                    entering[next] -= 1;
                    free.extend((entering[next] == 0).then_some(next));
                }
            }
            Some(())
        },
    ),
    ("n 2..1e5; n lines: k 1..n-1, a[k] 0..n-1 tree", |lines| {
        let n = one(lines, 2..=100_000)?;
        let mut arcs = Vec::new();
        for vertex in 0..n as usize {
            let values = row(lines)?;
            let (&k, others) = values.split_first()?;
            need(k == others.len() as i64 && others.iter().all(|other| (0..n).contains(other)))?;
            arcs.extend(others.iter().map(|&other| (vertex, other as usize)));
        }
        let set: HashSet<_> = arcs.iter().copied().collect();
        let is_mutual = set.len() == arcs.len() && arcs.iter().all(|&(u, v)| set.contains(&(v, u)));
        need(is_mutual && arcs.len() as i64 == 2 * (n - 1) && is_connected(n as usize, &arcs))
    }),
    ("s [()]{2,2e5} balanced", |lines| {
        let word = lines
            .next()
            .filter(|word| (2..=200_000).contains(&word.len()))?;
        let step = |depth: usize, letter| match letter {
            '(' => Some(depth + 1),
            ')' => depth.checked_sub(1),
            _ => None,
        };
        need(word.chars().try_fold(0, step)? == 0)
    }),
    ("n 1..1e5; a[n] -1|1..n", |lines| {
        let n = one(lines, 1..=100_000)?;
        need(!list(lines, n, -1..=n)?.contains(&0))
    }),
    ("blank; n 1..50", |lines| {
        need(lines.next()?.is_empty()).and(one(lines, 1..=50).map(drop))
    }),
    ("d [0-3][0-9]/[01][0-9], t [0-2][0-9]:[0-5][0-9]", |lines| {
        let line = lines.next().filter(|line| line.len() == 11)?;
        need(
            line.bytes()
                .zip("00/00 00:00".bytes().zip("39/19 29:59".bytes()))
                .all(|(letter, (low, high))| (low..=high).contains(&letter)),
        )
    }),
    (
        "n 1..2000; n lines: t 0..99, s 1..9, x y 0..99; where distinct((t,x,y))",
        |lines| {
            let rows = (0..one(lines, 1..=2000)?)
                .map(|_| list(lines, 4, 0..=99).filter(|row| (1..=9).contains(&row[1])));
            all_differ(
                rows.collect::<Option<Vec<_>>>()?
                    .iter()
                    .map(|row| (row[0], row[2], row[3])),
            )
        },
    ),
    (
        "q 1..1e5; q lines: t 1, x 1..1e9; or t 2 where before(t == 1) > before(t == 2)",
        |lines| {
            let count = one(lines, 1..=100_000)?;
            let step = |size: usize, _| match row(lines)?[..] {
                [1, 1..=1_000_000_000] => Some(size + 1),
                [2] => size.checked_sub(1),
                _ => None,
            };
            (0..count).try_fold(0, step).map(drop)
        },
    ),
    ("p 2..1e9 prime", |lines| {
        one(lines, 2..=1_000_000_000)
            .and_then(|p| need((2..=p.isqrt()).all(|factor| p % factor > 0)))
    }),
    ("n 1..9; a[n] 1..99 decreasing", |lines| {
        let n = one(lines, 1..=9)?;
        need(list(lines, n, 1..=99)?.is_sorted_by(|left, right| left > right))
    }),
    ("x y -1e9..1e9 where abs(x-y) <= 3", |lines| {
        list(lines, 2, -1_000_000_000..=1_000_000_000)
            .and_then(|pair| need((pair[0] - pair[1]).abs() <= 3))
    }),
    (
        "n 2..1e5, m 1..1e5; m lines: u v 1..n simple connected",
        |lines| graph(lines, 100_000).and_then(|(n, edges)| need(is_connected(n, &edges))),
    ),
    ("n 1..1e5; s [abc]{n} where s[i] != s[i+1]", |lines| {
        let (n, word) = (one(lines, 1..=100_000)?, lines.next()?.as_bytes());
        need(
            word.len() as i64 == n
                && word.iter().all(|letter| b"abc".contains(letter))
                && word.windows(2).all(|pair| pair[0] != pair[1]),
        )
    }),
    (
        "n 1..1e5; n lines: x 1..1e9 where abs(x[i] - x[i+1]) <= 2",
        |lines| {
            let x: Vec<_> = (0..one(lines, 1..=100_000)?)
                .map(|_| one(lines, 1..=1_000_000_000))
                .collect::<Option<_>>()?;
            need(x.windows(2).all(|pair| (pair[0] - pair[1]).abs() <= 2))
        },
    ),
];

/// Some shapes one after another, perhaps in several cases.
struct Mixture {
    text: String,
    format: InputFormat,
    checks: Vec<Check>,
    has_cases: bool,
}

impl Mixture {
    fn of(shapes: &[(&str, Check)], has_cases: bool) -> Self {
        let parts = has_cases
            .then_some("T 1..3; T cases:")
            .into_iter()
            .chain(shapes.iter().map(|shape| shape.0));
        let text = Vec::from_iter(parts).join("; ");
        let format = InputFormat::parse(&text).unwrap_or_else(|mistake| panic!("{mistake}"));
        Self {
            text,
            format,
            checks: shapes.iter().map(|shape| shape.1).collect(),
            has_cases,
        }
    }

    fn is_valid(&self, input: &[u8]) -> bool {
        let lines = &mut str::from_utf8(input).unwrap().lines();
        let cases = if self.has_cases {
            one(lines, 1..=3)
        } else {
            Some(1)
        };
        cases.is_some_and(|cases| {
            (0..cases).all(|_| self.checks.iter().all(|check| check(lines).is_some()))
        }) && lines.all(str::is_empty)
    }

    fn assert_valid(&self, input: &[u8]) {
        assert!(
            self.is_valid(input),
            "{}:\n{:.300}",
            self.text,
            str::from_utf8(input).unwrap()
        );
    }

    /// Generates an input, varies it, shrinks it and damages it.
    fn try_index(&self, index: u64, random: &mut Random) {
        let input = self
            .format
            .input(3, index, None)
            .unwrap_or_else(|| panic!("{} at {index}", self.text));
        self.assert_valid(&input);
        self.format
            .input(4, index, Some(&input))
            .inspect(|varied| self.assert_valid(varied));
        let steps = self.format.smaller(&input).unwrap();
        (0..steps.count())
            .step_by(steps.count() / 12 + 1)
            .filter_map(|step| steps.input(step))
            .for_each(|smaller| self.assert_valid(&smaller));
        for _ in 0..6 {
            let (mut damaged, place) = (input.clone(), random.random_range(0..input.len()));
            match damaged[place] {
                b'\n' if place + 1 < input.len() => damaged.truncate(place + 1),
                b'0'..=b'9' => damaged[place] = random.random_range(b'1'..=b'9'),
                letter @ (b'(' | b')' | b'a'..=b'c') => damaged[place] = letter ^ 1,
                _ => {}
            }
            assert_eq!(
                self.format.fits(&damaged),
                self.is_valid(&damaged),
                "{}:\n{:.300}",
                self.text,
                str::from_utf8(&damaged).unwrap()
            );
        }
    }
}

#[test]
fn each_shape_is_generated_shrunk_and_validated_as_its_own_check_says() {
    let random = &mut Random::seed_from_u64(1);
    for shape in SHAPES {
        let alone = Mixture::of(&[shape], false);
        (0..46).for_each(|index| alone.try_index(index, random));
    }
}

#[test]
fn mixtures_of_shapes_are_generated_shrunk_and_validated() {
    let random = &mut Random::seed_from_u64(2);
    for _ in 0..60 {
        let shapes = Vec::from_iter((0..random.random_range(1..4)).map(|_| pick(random, &SHAPES)));
        let mixture = Mixture::of(&shapes, random.random());
        (0..6).for_each(|_| mixture.try_index(random.random_range(0..35), random));
    }
}

#[test]
#[ignore = "slow"]
fn each_shape_is_made_at_full_size_in_every_way() {
    for shape in SHAPES {
        let alone = Mixture::of(&[shape], false);
        let mut longest = 0;
        for (index, way) in alone.format.shapes().into_iter().enumerate() {
            let input = alone.format.largest(index, 1).unwrap();
            let input = input.unwrap_or_else(|| panic!("{}: {way}", alone.text));
            alone.assert_valid(&input);
            longest = longest.max(input.len());
        }
        assert!(
            longest > 100_000 || !alone.text.contains("e5"),
            "{}",
            alone.text
        );
    }
}

#[test]
fn each_shape_shrinks_to_a_few_values() {
    for shape in SHAPES {
        let alone = Mixture::of(&[shape], false);
        for mut input in (0..3).filter_map(|seed| alone.format.input(seed, 40, None)) {
            while let Some(steps) = alone.format.smaller(&input)
                && let Some(smaller) = (0..steps.count()).find_map(|step| steps.input(step))
            {
                input = smaller;
            }
            assert!(
                input.len() <= 16,
                "{}:\n{}",
                alone.text,
                str::from_utf8(&input).unwrap()
            );
        }
    }
}

#[test]
fn graphs_come_in_the_shapes_that_break_solutions() {
    let format = InputFormat::parse("n 2..200, m 1..250; m lines: u v 1..n simple").unwrap();
    let mut seen = BTreeSet::new();
    for input in (0..900).filter_map(|index| format.input(5, index, None)) {
        let (n, edges) = graph(&mut str::from_utf8(&input).unwrap().lines(), 250).unwrap();
        let mut degrees = vec![0; n];
        edges
            .iter()
            .flat_map(|&(u, v)| [u, v])
            .for_each(|end| degrees[end] += 1);
        let (all, is_whole) = (
            |degree| degrees.iter().all(|&own| own == degree),
            is_connected(n, &edges),
        );
        let double_cover =
            Vec::from_iter(edges.iter().flat_map(|&(u, v)| [(u, v + n), (u + n, v)]));
        let marks = [
            ("complete", all(n - 1)),
            ("two cliques", all(n / 2 - 1) && !is_whole),
            (
                "bipartite",
                is_whole && edges.len() > 2 * n && !is_connected(2 * n, &double_cover),
            ),
            ("cycle", all(2) && is_whole),
            (
                "grid",
                degrees.iter().filter(|&&own| own == 4).count() > n / 2
                    && degrees.iter().all(|&own| own <= 4),
            ),
        ];
        seen.extend(
            marks
                .into_iter()
                .filter(|(_, holds)| *holds && n >= 12)
                .map(|(name, _)| name),
        );
    }
    assert_eq!(
        Vec::from_iter(seen),
        ["bipartite", "complete", "cycle", "grid", "two cliques"]
    );
}

#[test]
fn the_vertices_of_a_dag_are_not_numbered_in_order() {
    let format = InputFormat::parse(SHAPES[5].0).unwrap();
    let graphs = (0..40).filter_map(|seed| {
        graph(
            &mut str::from_utf8(&format.input(seed, 40, None)?).ok()?.lines(),
            200_000,
        )
    });
    let is_ordered: Vec<_> = graphs
        .filter(|(_, edges)| edges.len() > 15)
        .map(|(_, edges)| edges.iter().all(|(u, v)| u < v))
        .collect();
    assert!(is_ordered.len() > 5 && !is_ordered.contains(&true));
}
