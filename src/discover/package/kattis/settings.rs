//! Finds the settings of test groups and of single cases, in their files or in `generators.yaml`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::{Map, Value};

use super::files::{GROUP_FILES, GroupSettings};
use crate::base::files::paths;
use crate::discover::package::description::Omissions;
use crate::discover::package::yaml;
use crate::exec::toolchain::Constants;
use crate::model::omission::{Concern, Omission, Reason};

/// A file is read only when a case needs it, so that its fault stops no run of another group.
pub struct GroupSettingsReader {
    pub data: PathBuf,
    pub constants: Constants,
    /// Contents that replace the files of the same paths.
    pub given: HashMap<PathBuf, Value>,
    pub read: HashMap<PathBuf, Option<Arc<GroupSettings>>>,
}

impl GroupSettingsReader {
    /// Returns `None` if the folder has no settings of its own.
    pub fn of_folder(&mut self, folder: &Path) -> Result<Option<Arc<GroupSettings>>> {
        let [first, second] = self.files_of(folder).map(|file| self.of_file(file));
        Ok(first?.or(second?))
    }

    /// Lists all that holds for a folder, with the nearest first.
    pub fn inherited_by(&mut self, folder: &Path) -> Result<Vec<Arc<GroupSettings>>> {
        let mut all = Vec::new();
        let data = self.data.clone();
        for above in folder
            .ancestors()
            .take_while(|above| above.starts_with(&data))
        {
            for file in self.files_of(above) {
                all.extend(self.of_file(file)?);
            }
        }
        Ok(all)
    }

    /// Does the same for a case.
    pub fn of_case(&mut self, input: &Path) -> Result<Vec<Arc<GroupSettings>>> {
        let mut all = Vec::from_iter(self.of_file(input.with_extension("yaml"))?);
        all.extend(self.inherited_by(input.parent().unwrap_or(input))?);
        Ok(all)
    }

    /// Names the stored files that have a key which the contents that replace them lack.
    pub fn find_lost_keys(&self, omissions: &mut Omissions) {
        for (file, given) in self.given.iter().filter(|(file, _)| file.is_file()) {
            let stored = yaml::Document::read(file).value;
            let mut keys = stored.as_object().into_iter().flat_map(Map::keys);
            let is_lost = |key: &&String| {
                given.get(key).is_none() && !["description", "hint"].contains(&key.as_str())
            };
            if let Some(key) = keys.find(is_lost) {
                let fault = format!(
                    "has `{key}`, which is not used, since generators.yaml replaces the file"
                );
                let remedy = "move the key there, remove the file";
                omissions.add(
                    Concern::Everything,
                    Omission::new(Reason::UnusedSettings, file, fault, remedy),
                );
            }
        }
    }

    /// What `generators.yaml` gives outranks a stored file under either name.
    fn files_of(&self, folder: &Path) -> [PathBuf; 2] {
        let mut files = GROUP_FILES.map(|name| folder.join(name));
        files.sort_by_key(|file| !self.given.contains_key(file));
        files
    }

    fn of_file(&mut self, file: PathBuf) -> Result<Option<Arc<GroupSettings>>> {
        if let Some(known) = self.read.get(&file) {
            return Ok(known.clone());
        }
        let value = match self.given.get(&file) {
            Some(given) => Some(given.clone()),
            None if file.symlink_metadata().is_ok() => {
                Some(yaml::load_as_written(&file, &self.constants)?)
            }
            None => None,
        };
        let parse = |value| yaml::from_value(self.constants_filled(value)).map(Arc::new);
        let settings = value
            .map(parse)
            .transpose()
            .with_context(|| format!("in {}", paths::name(&file)))?;
        self.read.insert(file, settings.clone());
        Ok(settings)
    }

    fn constants_filled(&self, value: Value) -> Value {
        match value {
            Value::String(text) => {
                String::from_utf8_lossy(&self.constants.fill(text.as_bytes())).into()
            }
            Value::Array(items) => items
                .into_iter()
                .map(|item| self.constants_filled(item))
                .collect(),
            Value::Object(entries) => entries
                .into_iter()
                .map(|(key, item)| (key, self.constants_filled(item)))
                .collect(),
            other => other,
        }
    }
}
