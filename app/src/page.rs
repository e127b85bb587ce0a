//! The pages that a signed-in person can open, and what each starts from.

use emend_domain::Project;
use emend_domain::api::accounts::{Me, Role};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Page {
    Editor,
    Work,
    Review,
    Traces,
    Dashboard,
    People,
    Export,
    Settings,
}

impl Page {
    /// In the order of the navigation bar.
    pub const ALL: [Page; 8] = [
        Page::Editor,
        Page::Work,
        Page::Review,
        Page::Traces,
        Page::Dashboard,
        Page::People,
        Page::Export,
        Page::Settings,
    ];

    fn entry(self) -> (&'static str, &'static str, Role) {
        match self {
            Page::Editor => ("/", "Annotate", Role::Annotator),
            Page::Work => ("/work", "My work", Role::Annotator),
            Page::Review => ("/review", "Review", Role::Reviewer),
            Page::Traces => ("/traces", "Traces", Role::Reviewer),
            Page::Dashboard => ("/admin", "Admin", Role::Admin),
            Page::People => ("/admin/people", "People", Role::Admin),
            Page::Export => ("/admin/export", "Export", Role::Admin),
            Page::Settings => ("/settings", "Settings", Role::Annotator),
        }
    }

    /// Below the project's base path.
    pub fn path(self) -> &'static str {
        self.entry().0
    }

    pub fn title(self) -> &'static str {
        self.entry().1
    }

    /// The least role that may open it.
    pub fn role(self) -> Role {
        self.entry().2
    }
}

/// What the server hands the browser with the page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Boot {
    pub page: Page,
    /// The path that the project is served under, without a final slash; empty at the root.
    pub base: String,
    /// The folder of this build's scripts and styles, with the base.
    pub assets: String,
    pub me: Me,
    pub project: Project,
    pub has_guidelines: bool,
}
