//! What can be said of an input, so that those that fail can be told from those that pass.

use std::borrow::Cow;

pub trait FeatureExtractor: Send + Sync {
    /// Returns `None` unless the input is valid.
    fn features(&self, input: &[u8]) -> Option<Vec<Feature>>;

    /// Finds the tests of an input that has several.
    fn series(&self, _input: &[u8]) -> Option<TestSplit> {
        None
    }
}

type Words = Cow<'static, str>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    /// A number that says how large the input is, and so is the first to be suspected.
    Size(Words),
    Number(Words),
    /// Complete "only when …", where it holds and where it does not. It holds only where a feature
    /// says so.
    Property(Words, Words),
}

pub struct Feature {
    pub topic: Topic,
    pub value: f64,
}

impl Feature {
    pub fn size(name: impl Into<Words>, value: f64) -> Self {
        let topic = Topic::Size(name.into());
        Self { topic, value }
    }

    pub fn number(name: impl Into<Words>, value: f64) -> Self {
        let topic = Topic::Number(name.into());
        Self { topic, value }
    }

    pub fn property(holds: bool, so: impl Into<Words>, otherwise: impl Into<Words>) -> Self {
        Self {
            topic: Topic::Property(so.into(), otherwise.into()),
            value: f64::from(u8::from(holds)),
        }
    }
}

/// Where the tests lie in an input that has several.
pub struct TestSplit {
    /// The offsets at which each starts, and then that at which the last ends.
    pub bounds: Vec<usize>,
    /// Whether the input opens with their number.
    pub is_counted: bool,
}

impl TestSplit {
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn test<'a>(&self, input: &'a [u8], test: usize) -> &'a [u8] {
        &input[self.bounds[test]..self.bounds[test + 1]]
    }

    /// Makes an input of only these tests.
    pub fn only(&self, input: &[u8], tests: &[usize]) -> Vec<u8> {
        let mut text = Vec::new();
        if self.is_counted {
            text.extend(format!("{}\n", tests.len()).bytes());
        }
        for &test in tests {
            text.extend(self.test(input, test));
        }
        text.extend(&input[self.bounds[self.len()]..]);
        text
    }
}
