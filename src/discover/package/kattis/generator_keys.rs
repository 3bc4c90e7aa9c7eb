//! Finds what `generators.yaml` says and no rule takes up.

use std::path::Path;

use serde_json::{Map, Value};

use super::files::GROUP_FILES;
use super::generators::{children, data_maps, is_folder};
use crate::discover::package::description::Omissions;
use crate::discover::package::keys;
use crate::model::omission::{Concern, Omission, Reason};

const OF_FOLDER: &str = "data include test_group.yaml testdata.yaml solution visualizer random_salt \
    retries type generators version gitignore_generated parallel";
const OF_CASE: &str = "generate input copy count match in ans out yaml interaction hint desc \
    in.statement ans.statement in.download ans.download solution visualizer random_salt retries type";

struct Checker<'a> {
    file: &'a Path,
    omissions: &'a mut Omissions,
    settings: Vec<Value>,
}

/// Returns the settings that it gives to groups and to cases.
pub fn check(file: &Path, top: &Value, omissions: &mut Omissions) -> Vec<Value> {
    let mut checker = Checker {
        file,
        omissions,
        settings: Vec::new(),
    };
    checker.check_folder(top);
    for (name, _) in children(top).filter(|(_, node)| !node.is_null() && !is_folder(node)) {
        let fault = format!("has `{name}` directly under the first `data`, where it is not made");
        checker.leave_out(&fault, "move it into the `data` of `secret`");
    }
    checker.settings
}

impl Checker<'_> {
    fn check_folder(&mut self, folder: &Value) {
        self.check_keys(folder, OF_FOLDER);
        let settings = GROUP_FILES.iter().flat_map(|name| folder.get(name));
        self.settings.extend(settings.cloned());
        let items = data_maps(folder);
        if items.iter().any(|item| item.is_string() || item.is_array()) {
            let remedy = "write each as `name: command`";
            self.leave_out("has a case without a name, which is not made", remedy);
        }
        if folder["include"].is_string() {
            let fault = "has an `include` that is no list, and includes nothing";
            self.leave_out(fault, "write it as `include: [name]`");
        }
        for (_, node) in children(folder) {
            match is_folder(node) {
                true => self.check_folder(node),
                false => self.check_case(node),
            }
        }
    }

    fn check_case(&mut self, case: &Value) {
        self.check_keys(case, OF_CASE);
        self.settings.extend(case.get("yaml").cloned());
        if case.get("match").is_some() {
            self.omissions
                .unsupported(Concern::Validation, self.file, "`match`");
        }
    }

    fn check_keys(&mut self, node: &Value, known: &str) {
        for key in node.as_object().into_iter().flat_map(Map::keys) {
            if let Some(nearest) = keys::nearest_other(key, known) {
                self.omissions
                    .unknown_key(Concern::Everything, self.file, key, nearest);
            }
        }
    }

    fn leave_out(&mut self, fault: &str, remedy: &str) {
        let omission = Omission::new(Reason::OutsideTests, self.file, fault, remedy);
        self.omissions.add(Concern::Everything, omission);
    }
}
