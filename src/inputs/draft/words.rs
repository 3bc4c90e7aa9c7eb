//! Guesses the domain of words: a choice, a class of letters, or a pattern such as that of a time.

use bstr::ByteSlice;

use super::seen::Seen;

/// A few words that come again and again are all that there are.
pub fn choice(seen: &Seen) -> Option<String> {
    let is_plain =
        seen.letters.iter().all(u8::is_ascii_alphabetic) || seen.lengths.last() == Some(&1);
    let words: Vec<_> = seen
        .words
        .iter()
        .map(|word| format!("\"{}\"", word.to_str_lossy()))
        .collect();
    (is_plain && words.len() <= 5 && seen.count > words.len() + 1).then(|| words.join("|"))
}

/// Several letters of a kind stand for the whole kind.
pub fn class(seen: &Seen) -> String {
    let mut class = String::new();
    let mut others = seen.letters.clone();
    for (first, last, evidence) in [(b'a', b'z', 4), (b'A', b'Z', 7), (b'0', b'9', 4)] {
        if seen.letters.range(first..=last).count() >= evidence {
            class += &format!("{}-{}", char::from(first), char::from(last));
            others.retain(|letter| !(first..=last).contains(letter));
        }
    }
    for letter in others {
        class.extend(b"\\]-^".contains(&letter).then_some('\\'));
        class.push(letter.into());
    }
    format!("[{class}]")
}

#[derive(Clone, Copy, PartialEq)]
enum LetterKind {
    Digit,
    Lower,
    Upper,
    Mark(u8),
}

fn kind_of(letter: u8) -> LetterKind {
    match letter {
        b'0'..=b'9' => LetterKind::Digit,
        b'a'..=b'z' => LetterKind::Lower,
        b'A'..=b'Z' => LetterKind::Upper,
        mark => LetterKind::Mark(mark),
    }
}

/// The letters of one kind that stand at one place of every word, such as the hours of some times.
struct Run<'a> {
    kind: LetterKind,
    texts: Vec<&'a [u8]>,
}

impl Run<'_> {
    fn lengths(&self) -> (usize, usize) {
        let lengths = || self.texts.iter().map(|text| text.len());
        (lengths().min().unwrap_or(0), lengths().max().unwrap_or(0))
    }

    /// Returns the least and the greatest letter at a place.
    fn letters_at(&self, place: usize) -> (char, char) {
        let letters = || self.texts.iter().map(|text| char::from(text[place]));
        (
            letters().min().unwrap_or('0'),
            letters().max().unwrap_or('9'),
        )
    }
}

/// Returns nothing unless all the words have the same runs, and digits among them.
fn runs<'a>(seen: &Seen<'a>) -> Vec<Run<'a>> {
    let split = |word: &'a [u8]| word.chunk_by(|left, right| kind_of(*left) == kind_of(*right));
    let new = |text: &[u8]| Run {
        kind: kind_of(text[0]),
        texts: Vec::new(),
    };
    let mut runs: Vec<_> = seen
        .words
        .first()
        .into_iter()
        .flat_map(|word| split(word))
        .map(new)
        .collect();
    for word in &seen.words {
        if !split(word)
            .map(|text| kind_of(text[0]))
            .eq(runs.iter().map(|run| run.kind))
        {
            return Vec::new();
        }
        runs.iter_mut()
            .zip(split(word))
            .for_each(|(run, text)| run.texts.push(text));
    }
    let is_pattern =
        (2..=12).contains(&runs.len()) && runs.iter().any(|run| run.kind == LetterKind::Digit);
    if is_pattern { runs } else { Vec::new() }
}

/// With `is_limited`, the conditions of `digit_limits` go with it.
pub fn pattern(seen: &Seen, is_limited: bool) -> Option<String> {
    let piece = |run: &Run| {
        let class = match (run.kind, run.lengths()) {
            (LetterKind::Mark(_), _) => return format!("\"{}\"", run.texts[0].to_str_lossy()),
            (LetterKind::Digit, (2, 2))
                if is_limited
                    && let (first, last) = run.letters_at(0)
                    && first < last =>
            {
                return format!("[{first}-{last}][0-9]");
            }
            (LetterKind::Digit, (shortest, longest @ ..=4)) if shortest == longest => {
                return (0..longest)
                    .map(|place| match run.letters_at(place) {
                        (first, last) if first == last => format!("[{first}]"),
                        (first, last) => format!("[{first}-{last}]"),
                    })
                    .collect();
            }
            (LetterKind::Digit, _) => "[0-9]",
            (LetterKind::Lower, _) => "[a-z]",
            (LetterKind::Upper, _) => "[A-Z]",
        };
        match run.lengths() {
            (shortest, longest) if shortest == longest => format!("{class}{{{longest}}}"),
            (shortest, longest) => format!("{class}{{{shortest},{longest}}}"),
        }
    };
    let pattern: String = runs(seen).iter().map(piece).collect();
    (!pattern.is_empty()).then_some(pattern)
}

/// Lists the conditions that keep each pair of digits within the numbers that were seen there, since
/// `[0-2][0-9]` would allow the hour 29.
pub fn digit_limits(name: &str, seen: &Seen) -> Vec<String> {
    let mut conditions = Vec::new();
    let mut place = 1;
    for run in runs(seen)
        .iter()
        .take_while(|run| run.lengths().0 == run.lengths().1)
    {
        if let (LetterKind::Digit, Some(&&[low_ten, low_unit]), Some(&&[high_ten, high_unit])) =
            (run.kind, run.texts.iter().min(), run.texts.iter().max())
        {
            for (ten, sign, unit, extreme) in [
                (low_ten, ">=", low_unit, '0'),
                (high_ten, "<=", high_unit, '9'),
            ] {
                let (ten, unit) = (char::from(ten), char::from(unit));
                if unit != extreme && low_ten < high_ten {
                    conditions.push(format!(
                        "{name}[{place}] != \"{ten}\" or {name}[{}] {sign} \"{unit}\"",
                        place + 1
                    ));
                }
            }
        }
        place += run.lengths().0;
    }
    conditions
}
