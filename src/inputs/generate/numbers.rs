//! Draws the integers of one field. Bugs live at bounds, ties, repeats and overflow.

use num_bigint::{BigInt, Sign};
use rand::RngExt;

use crate::inputs::random::{Random, pick};
use crate::inputs::shapes::prime_at_most;
use crate::inputs::value::Value;
use crate::problem::roles::Width;

/// How the values of a field lie in their range.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    Uniform,
    /// They are close to zero, or to the bound that is nearest to it.
    Small,
    NearTop,
    NearBottom,
    Greatest,
    Least,
    /// Each is at one of the bounds, or next to it.
    Bounds,
    /// They are low, but high where the least depends on the row, as with `r l..n`.
    Apart,
    /// Every number of digits is as likely.
    Magnitudes,
    /// A few values come again and again.
    Few,
    /// Half of them are the least, a quarter the next, and so on, so that one has a narrow majority.
    Halving,
    /// They are at powers of two and ten, where types and digits overflow.
    Round,
    Primes,
    Multiples,
    /// They are at or next to the latest values of any field.
    Echoes,
}

impl Spread {
    pub fn draw(width: Width, random: &mut Random) -> Self {
        use Spread::*;
        let narrow = [
            Uniform, Uniform, Uniform, Uniform, Uniform, Small, Small, Bounds, Few, Echoes,
            NearTop, NearTop, Primes, Halving,
        ];
        let wide = [
            Uniform, Uniform, Uniform, Uniform, Small, NearTop, NearTop, NearTop, NearBottom,
            Greatest, Least, Bounds, Bounds, Apart, Magnitudes, Magnitudes, Magnitudes, Few, Round,
            Primes, Primes, Multiples, Echoes, Halving,
        ];
        pick(random, if width.is_wide() { &wide } else { &narrow })
    }
}

#[derive(Clone)]
pub struct NumberStrategy {
    spread: Spread,
    /// Values that are near something are within this of it.
    width: i64,
    /// If this is set, constant bounds are drawn in to about this far from zero.
    narrowing: Option<i64>,
    favourites: Vec<Value>,
}

/// What is known of a range besides its bounds.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// A bound that depends on a count has been scaled with it already.
    pub is_constant: bool,
    pub follows_row: bool,
    pub recent: &'a [Value],
}

impl NumberStrategy {
    pub fn new(spread: Spread, width: Width, random: &mut Random) -> Self {
        let narrowings: &[i64] = match width {
            Width::UpTo10 => &[2, 3, 5, 5, 10, 10],
            Width::UpTo300 => &[20, 50, 100, 300],
            Width::UpToMillion => &[1000, 10_000, 100_000, 1_000_000],
            Width::Full => &[],
        };
        Self {
            spread,
            width: pick(random, &[1, 2, 3, 5, 10, 30]),
            narrowing: (width != Width::Full).then(|| pick(random, narrowings)),
            favourites: Vec::new(),
        }
    }

    /// Makes room for this many different values.
    pub fn widen_for(&mut self, count: usize) {
        let count = i64::try_from(count).unwrap_or(i64::MAX).saturating_mul(2);
        self.width = self.width.max(count);
        self.narrowing = self.narrowing.map(|narrowing| narrowing.max(count));
    }

    /// `least` is at most `greatest`.
    pub fn draw(
        &mut self,
        least: &Value,
        greatest: &Value,
        setting: Setting,
        random: &mut Random,
    ) -> Value {
        let (least, greatest) = &self.narrowed(least, greatest, setting);
        let width = Value::Int(self.width);
        let mut offset = |width: &Value| up_to(&width.clone().min(greatest - least), random);
        let value = match self.spread {
            Spread::Uniform => between(least, greatest, random),
            Spread::Small => {
                let (least, greatest) = around_zero(least, greatest, &width);
                between(&least, &greatest, random)
            }
            Spread::Greatest => greatest.clone(),
            Spread::Least => least.clone(),
            Spread::NearTop => greatest - &offset(&width),
            Spread::Apart if setting.follows_row => greatest - &offset(&width),
            Spread::NearBottom | Spread::Apart => least + &offset(&width),
            Spread::Bounds => {
                let step = Value::from(random.random_bool(0.25));
                let middle = Value::ZERO.clamp(least.clone(), greatest.clone());
                pick(
                    random,
                    &[
                        least + &step,
                        greatest - &step,
                        greatest - &step,
                        &middle + &step,
                    ],
                )
            }
            Spread::Halving => {
                let halvings = i64::from(random.random::<u32>().trailing_zeros());
                least + &Value::Int(halvings.min(if self.width < 5 { 2 } else { self.width }))
            }
            Spread::Magnitudes => of_any_magnitude(least, greatest, random),
            Spread::Round => round(least, greatest, random),
            Spread::Primes => {
                let any = between(least, greatest, random);
                prime_at_most(&any)
                    .filter(|prime| prime >= least)
                    .unwrap_or(any)
            }
            Spread::Multiples => {
                let factor = Value::Int(self.width.max(2));
                let any = of_any_magnitude(least, greatest, random);
                &any - &any.remainder(&factor).unwrap_or(Value::ZERO)
            }
            Spread::Few => {
                if self.favourites.len() < self.width.min(4) as usize {
                    self.favourites.push(between(least, greatest, random));
                }
                pick(random, &self.favourites)
            }
            Spread::Echoes if setting.recent.is_empty() || random.random_bool(0.3) => {
                between(least, greatest, random)
            }
            Spread::Echoes => {
                &pick(random, setting.recent) + &Value::Int(pick(random, &[-1, 0, 0, 0, 1]))
            }
        };
        if (least..=greatest).contains(&&value) {
            value
        } else {
            between(least, greatest, random)
        }
    }

    fn narrowed(&self, least: &Value, greatest: &Value, setting: Setting) -> (Value, Value) {
        match self.narrowing.filter(|_| setting.is_constant) {
            Some(narrowing) => around_zero(least, greatest, &Value::Int(narrowing)),
            None => (least.clone(), greatest.clone()),
        }
    }
}

fn around_zero(least: &Value, greatest: &Value, width: &Value) -> (Value, Value) {
    let middle = Value::ZERO.clamp(least.clone(), greatest.clone());
    (
        (&middle - width).max(least.clone()),
        (&middle + width).min(greatest.clone()),
    )
}

pub fn between(least: &Value, greatest: &Value, random: &mut Random) -> Value {
    least + &up_to(&(greatest - least), random)
}

fn up_to(greatest: &Value, random: &mut Random) -> Value {
    if let Value::Int(greatest) = greatest {
        return Value::Int(random.random_range(0..=*greatest));
    }
    let mut bytes = vec![0; greatest.bits() as usize / 8 + 8];
    random.fill(&mut bytes[..]);
    (BigInt::from_bytes_le(Sign::Plus, &bytes) % (greatest.to_big() + 1_u8)).into()
}

fn of_any_magnitude(least: &Value, greatest: &Value, random: &mut Random) -> Value {
    let bits = random.random_range(0..=least.bits().max(greatest.bits()));
    let (least, greatest) = around_zero(least, greatest, &Value::power_of_two(bits));
    between(&least, &greatest, random)
}

fn round(least: &Value, greatest: &Value, random: &mut Random) -> Value {
    let most_bits = least.bits().max(greatest.bits());
    let bits = match pick(random, &[15, 16, 31, 32, 53, 63, 64]) {
        bits if bits < most_bits && random.random_bool(0.3) => bits,
        _ => random.random_range(0..=most_bits),
    };
    let of_ten = Value::Int(10).power(&Value::Int(bits as i64 * 3 / 10));
    let power = of_ten
        .filter(|_| random.random_bool(0.25))
        .unwrap_or_else(|| Value::power_of_two(bits));
    let value = &power + &Value::Int(random.random_range(-1..=1));
    if *least < Value::ZERO && random.random() {
        &Value::ZERO - &value
    } else {
        value
    }
}
