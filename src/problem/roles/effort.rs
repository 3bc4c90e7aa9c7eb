//! How hard a generated input may be for a brute force.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    pub size: SizeClass,
    pub width: Width,
}

/// How far the counts of an input go above their least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SizeClass {
    UpTo6,
    UpTo14,
    UpTo60,
    UpTo300,
    UpTo3000,
    UpTo30000,
    Full,
}

/// How far the other numbers of an input go from zero, or from the bound that is nearest to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    #[default]
    UpTo10,
    UpTo300,
    UpToMillion,
    Full,
}

impl SizeClass {
    pub const COUNT: usize = Self::Full as usize + 1;

    pub fn is_small(self) -> bool {
        self <= Self::UpTo14
    }
}

impl Width {
    pub const COUNT: usize = Self::Full as usize + 1;

    pub fn is_wide(self) -> bool {
        self >= Self::UpToMillion
    }
}

impl Effort {
    pub const LEAST: Self = Self {
        size: SizeClass::UpTo6,
        width: Width::UpTo10,
    };

    /// Returns the least effort that covers both.
    pub fn join(self, other: Self) -> Self {
        Self {
            size: self.size.max(other.size),
            width: self.width.max(other.width),
        }
    }
}
