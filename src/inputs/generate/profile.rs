//! What one input is to be like: how large, and in which style.

use std::collections::BTreeSet;

use rand::RngExt;

use super::constraints::{self, VariableRole};
use super::numbers::Spread;
use super::words::Texture;
use crate::inputs::expression::Variable;
use crate::inputs::model::{Block, Domain, Field, Format};
use crate::inputs::random::{Random, pick};
use crate::inputs::shapes::{Family, GraphRules, TreeShape};
use crate::problem::roles::{Effort, SizeClass, Width};

/// Whatever is left open here is drawn for each field on its own.
#[derive(Clone, Copy, Default)]
pub struct GenerationProfile {
    /// No count goes further than this above its least.
    pub reach: usize,
    /// The whole input has about this many values and letters at most.
    pub room: usize,
    pub width: Width,
    pub counts: Option<Count>,
    /// For the number of cases, in place of `counts`.
    pub cases: Option<Count>,
    /// Where counts share a limit, the first would take it all. This says what a count is if it is
    /// drawn before a favoured one.
    pub favourite: Option<(Variable, Count)>,
    pub spread: Option<Spread>,
    pub order: Option<Order>,
    pub tree: Option<TreeShape>,
    /// It counts only if `tree` is set.
    pub family: Option<Family>,
    pub texture: Option<Texture>,
    /// Of several kinds of row, nearly all are of this one.
    pub kind: Option<usize>,
}

/// Where a count lies within its reach.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Count {
    Least,
    /// It is about the square root of the most.
    Root,
    Any,
    /// It is the most, halved this many times.
    Halved(u32),
    Most,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    AsDrawn,
    Ascending,
    Descending,
}

/// The first input of full size, which has the greatest counts.
const FIRST_FULL: u64 = 60;

/// Larger inputs cost more, so they come at ever longer intervals: at the squares of a step. In a long
/// search, those below the full size also come at a steady rate.
pub fn effort(index: u64) -> Effort {
    use Width::{Full, UpTo10, UpTo300, UpToMillion};
    let is_at_square = |step: u64, offset: u64| {
        let steps = index / step;
        index % step == offset && steps > 0 && steps.isqrt().pow(2) == steps
    };
    // The choices below must not fall into step with each other, or with the intervals.
    let choose = |salt: u64, choices: usize| {
        ((index ^ salt << 32)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .wrapping_mul(2 * index + salt)
            >> 40) as usize
            % choices
    };
    let size = match index {
        _ if is_at_square(FIRST_FULL, 0) => SizeClass::Full,
        1000.. if index % 150 == 7 => SizeClass::UpTo30000,
        1000.. if index % 50 == 3 => SizeClass::UpTo3000,
        _ if is_at_square(10, 7) && index > 30 => SizeClass::UpTo30000,
        _ if is_at_square(4, 3) && index > 30 => SizeClass::UpTo3000,
        24.. if index % 12 == 4 => SizeClass::UpTo60,
        24.. if index % 12 == 10 => SizeClass::UpTo300,
        24.. if choose(1, 5) < 2 => SizeClass::UpTo14,
        _ => SizeClass::UpTo6,
    };
    let widths: &[Width] = match index {
        ..=8 => &[UpTo10, UpTo10, UpTo300],
        _ if size.is_small() => &[
            UpTo10,
            UpTo10,
            UpTo10,
            UpTo10,
            UpTo300,
            UpTo300,
            UpToMillion,
            Full,
            Full,
            Full,
        ],
        47 | FIRST_FULL => &[Full],
        _ => &[UpTo10, UpTo300, UpToMillion, Full, Full, Full],
    };
    let width = widths[choose(2, widths.len())];
    Effort { size, width }
}

impl GenerationProfile {
    pub fn of(index: u64, random: &mut Random) -> Self {
        let Effort { size, width } = effort(index);
        let mut between =
            |least: f64, most: f64| random.random_range(least.ln()..most.ln()).exp() as usize;
        let (reach, room) = match size {
            SizeClass::UpTo6 => (between(2.0, (3.0 + index as f64 / 4.0).min(7.0)), 300),
            SizeClass::UpTo14 => (between(6.0, 14.0), 300),
            SizeClass::UpTo60 => (between(14.0, 60.0), 4000),
            SizeClass::UpTo300 => (between(60.0, 300.0), 12_000),
            SizeClass::UpTo3000 => (between(300.0, 3000.0), 50_000),
            SizeClass::UpTo30000 => (between(3000.0, 30_000.0), 200_000),
            SizeClass::Full => (usize::MAX, 4_000_000),
        };
        // Some bugs need every field to be extreme at once.
        let is_in_unison = random.random_bool(0.3);
        let is_largest =
            size == SizeClass::Full && (random.random_bool(0.7) || index == FIRST_FULL);
        Self {
            reach,
            room,
            width,
            counts: is_largest.then_some(Count::Most),
            cases: is_largest.then(|| pick(random, &[Count::Least, Count::Least, Count::Most])),
            spread: is_in_unison.then(|| Spread::draw(width, random)),
            ..Self::default()
        }
    }

    /// Lists the full-size inputs that are most likely to be slow, each with what marks it.
    pub fn extremes(format: &Format) -> Vec<(String, Self)> {
        let plain = Self {
            reach: usize::MAX,
            room: usize::MAX,
            width: Width::Full,
            counts: Some(Count::Most),
            cases: Some(if constraints::limits_a_sum(format) {
                Count::Least
            } else {
                Count::Most
            }),
            spread: Some(Spread::Uniform),
            order: Some(Order::AsDrawn),
            tree: Some(TreeShape::Random),
            texture: Some(Texture::Random),
            family: None,
            kind: None,
            favourite: None,
        };
        let with = |change: &dyn Fn(&mut Self)| {
            let mut profile = plain;
            change(&mut profile);
            profile
        };
        let with_spread = |spread| with(&|own| own.spread = Some(spread));
        let with_order = |order| with(&|own| own.order = Some(order));
        let with_tree = |tree| with(&|own| own.tree = Some(tree));
        let with_texture = |texture| with(&|own| own.texture = Some(texture));
        let with_cases = |cases| with(&|own| own.cases = Some(cases));
        let has = |test: fn(&Field) -> bool| format.fields().any(test);
        let mut all = vec![("random", plain)];
        if has(|field| !matches!(field.domain, Domain::Pattern(_))) {
            all.extend([
                ("greatest values", with_spread(Spread::Greatest)),
                ("least values", with_spread(Spread::Least)),
                ("widest ranges", with_spread(Spread::Apart)),
                ("few different values", with_spread(Spread::Few)),
                ("large primes", with_spread(Spread::Primes)),
            ]);
        }
        if has(|field| field.spans_rows || field.length.is_some()) {
            all.extend([
                ("ascending", with_order(Order::Ascending)),
                ("descending", with_order(Order::Descending)),
            ]);
        }
        if has(|field| field.is_like_edge() || field.lists_neighbours()) {
            all.extend([
                ("a path", with_tree(TreeShape::Path)),
                ("a star", with_tree(TreeShape::Star)),
                ("a deep tree", with_tree(TreeShape::Deep)),
            ]);
        }
        if constraints::of(format).iter().any(|own| {
            own.graph
                .as_ref()
                .is_some_and(|graph| graph.rules != GraphRules::default())
        }) {
            let families = [
                ("a complete graph", Family::Complete),
                ("cliques", Family::Cliques),
                ("a bipartite graph", Family::Bipartite),
                ("a grid", Family::Grid),
                ("a long cycle", Family::Cycle),
            ];
            all.extend(
                families.map(|(name, family)| (name, with(&|own| own.family = Some(family)))),
            );
        }
        if has(|field| matches!(field.domain, Domain::Pattern(_))) {
            all.extend([
                ("only the first letter", with_texture(Texture::First)),
                ("only the last letter", with_texture(Texture::Last)),
                ("periodic words", with_texture(Texture::Periodic)),
            ]);
        }
        let repeats = format.root.repeats();
        let of_lines = repeats.iter().filter(|repeat| !repeat.is_of_cases);
        let kinds = of_lines
            .map(|repeat| repeat.body.rows().count())
            .filter(|kinds| *kinds > 1)
            .max();
        let names = [
            "rows of the first kind",
            "rows of the second kind",
            "rows of the third kind",
        ];
        for (kind, name) in names.into_iter().enumerate().take(kinds.unwrap_or(0)) {
            let mut profile = with_spread(Spread::Apart);
            profile.kind = Some(kind);
            all.push((name, profile));
        }
        let counts_cases =
            |variable| constraints::role(format, variable) == VariableRole::CountOfCases;
        if (0..format.variables.len()).any(counts_cases) {
            all.push(("one large case", with_cases(Count::Least)));
            all.push(("the most cases", with_cases(Count::Most)));
        }
        let named = all
            .into_iter()
            .map(|(name, profile)| (name.to_owned(), profile));
        named.chain(plain.favouring_each_count(format)).collect()
    }

    /// Returns profiles that make each count greatest, where a condition limits it together with an
    /// earlier one.
    fn favouring_each_count(self, format: &Format) -> Vec<(String, Self)> {
        let mut later_counts = BTreeSet::new();
        let stated = format.blocks().flat_map(Block::conditions);
        for condition in stated.flat_map(|stated| stated.expression.conjuncts()) {
            let mut counts = BTreeSet::from_iter(condition.variables());
            counts.retain(|&variable| constraints::role(format, variable) == VariableRole::Count);
            later_counts.extend(counts.into_iter().skip(1));
        }
        let mut profiles = Vec::new();
        for variable in later_counts {
            let name = &format.variables[variable].name;
            for (shape, earlier) in [
                (format!("the greatest {name}"), Count::Least),
                (format!("a large {name}"), Count::Root),
                (format!("a middling {name}"), Count::Halved(1)),
            ] {
                let favourite = Some((variable, earlier));
                profiles.push((shape, Self { favourite, ..self }));
            }
        }
        profiles
    }
}
