//! The names of files and folders that are known to hold no case. Any other name is accounted for.

use std::path::Path;

use regex::bytes::regex;

use crate::base::files::{paths, read};

/// Whether a file is a document, an image, a settings file, or what an editor or a build leaves.
pub fn is_ordinary(path: &Path) -> bool {
    let name_pattern = regex!(
        r"(?xi-u) ^\. [^.]* $ | ~$ | ^\#.*\#$ | Zone\.Identifier$ | ^thumbs\.db$
            | ^(?: cmakelists|(?:gnu)?makefile|manifest|configure|requirements|constraints|dockerfile|licen[cs]e|readme ) (?: [-_.].* )? $
            | ^(?: (?: notes?|todo|statement|editorial|(?u:문제|풀이|메모) ) (?: [-_\d][^.]* )?
                 | authors|changelog|changes|copying|credits|notice|version|description|instructions|problem|ideas|memo|links|urls?
                 | (?: gem|rake|pip|just|proc|jenkins|vagrant ) file|codeowners|gen|cases\.gen|compile_flags|tags|log|debug|err|errors?|stderr ) (?: \.txt )? $
            | ^(?: nohup|gmon|coverage|slurm-[\d_]+ )\.out$
            | \.(?: h|hpp|pc|cmake )\.in$
            | \.(?: md|markdown|rst|adoc|org|html?|css|pdf|docx?|rtf|typ|ipynb|url|webloc
                  | tex|sty|cls|bib|aux|toc|fls|fdb_latexmk|png|jpe?g|gif|svg|webp|bmp|eps|asy|dot|gv|drawio
                  | json|jsonc|ya?ml|toml|xml|ini|cfg|conf|properties|plist|lock|mod|sum|work|nix|cabal|nimble
                  | bat|cmd|mk|cmake|ninja|gradle|bazel|sln|\w+proj|filters|user|props|targets|iml|cbp|layout|depend|dev|ds[pw]|plg
                  | editorconfig|code-workspace|code-snippets|snippets?|sublime-\w+|snap|template|tmpl
                  | h|hpp|hh|hxx|inc|inl|ipp|tcc|tpp|pyi|s|o|obj|d|hi|ppu|so|dll|exe|pdb|ilk|class|jar|pyc|gch|gcov|cache|stackdump
                  | log|err|stderr|time|actual|bak|orig|save|swp|tmp
                  | desc|hint|interaction|statement|download|prob )$"
    );
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let is_of_tex = || paths::extension(path) == "out" && path.with_extension("tex").exists();
    let is_built = || path.ends_with("a.out") && read::is_machine_code(path);
    let is_answer = || regex!(r"(?-u)\d\.o$").is_match(name) && !read::is_machine_code(path);
    (name_pattern.is_match(name) && !is_answer()) || is_of_tex() || is_built()
}

/// Whether a folder is one for documents, logs or a build. A case in it is still judged.
pub fn is_ordinary_folder(path: &Path) -> bool {
    let name_pattern = regex!(
        r"(?xi-u) ^(?: docs?|notes|statements?|editorials?|images|img|assets|templates?|snippets|logs?|err
                     | bin|obj|build|dist|dist-newstyle|target|debug|release|cmake-build-.* )$
            | \.(?: dSYM|egg-info|xcodeproj )$"
    );
    name_pattern.is_match(path.file_name().unwrap_or_default().as_encoded_bytes())
}

/// Whether a folder's name says that it holds code for solutions to use.
pub fn is_library(path: &Path) -> bool {
    let name_pattern =
        regex!(r"(?i-u)lib|acl|kactl|include|third.?party|vendor|extern|deps|template|tools?\b");
    name_pattern.is_match(path.file_name().unwrap_or_default().as_encoded_bytes())
}

/// Whether a file has one of the names under which people paste an input for a source, or catch its output.
pub fn is_scratch(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    ["input.txt", "output.txt", "in.txt", "out.txt", "in", "out"]
        .iter()
        .any(|usual| name.eq_ignore_ascii_case(usual))
}
