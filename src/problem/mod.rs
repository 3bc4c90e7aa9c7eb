//! One problem with everything about it decided, and the roles that its programs fill.

pub mod roles;
