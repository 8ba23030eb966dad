//! Model providers, and the model that Belay runs itself.

use crate::{Error, KeySource, Price};

parameters! {
    /// What is left out stays as it is. Empty text, or the number 0, removes a setting.
    pub struct SaveProvider {
        /// Letters, digits, `-` and `_`. A provider that has a preset's name takes its defaults.
        pub name: String,
        /// For a provider of another name.
        pub preset: Option<String>,
        pub base_url: Option<String>,
        pub api: Option<Api>,
        pub model: Option<String>,
        /// Goes to the keychain.
        pub api_key: Option<String>,
        /// The environment variable that holds its key.
        pub key_variable: Option<String>,
        pub effort: Option<Effort>,
        /// The model that `context_window` and `price` are for. The default is the provider's, after this change.
        pub for_model: Option<String>,
        /// Tokens.
        pub context_window: Option<u64>,
        pub price: Option<Price>,
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub remove_price: bool,
        pub one_call_at_a_time: Option<bool>,
        pub vision: Option<bool>,
        /// A URL. The default is the system's proxy.
        pub proxy: Option<String>,
        /// New sessions use it. The first provider is the default anyway.
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub make_default: bool,
    }

    pub struct AtProvider {
        pub name: String,
    }

    /// What is left out comes from the provider, or else from the default one.
    pub struct ListModels {
        /// A provider's name, or a preset's.
        pub provider: Option<String>,
        pub base_url: Option<String>,
        pub api: Option<Api>,
        pub api_key: Option<String>,
        pub proxy: Option<String>,
        /// For `models.test`.
        pub model: Option<String>,
    }

    pub struct LocalSource {
        /// `OWNER/REPOSITORY` on Hugging Face, with `:QUANTIZATION` or `/FILE.gguf` after it if
        /// wanted; or the absolute path of a GGUF file, or of a folder that holds one. The default
        /// is the first suggestion.
        pub source: Option<String>,
    }
}

words! {
    /// The protocol that a provider speaks.
    #[derive(Default)]
    pub enum Api {
        #[default]
        Chat,
        Responses,
        Anthropic,
    }

    /// How long the model reasons.
    #[derive(Default)]
    pub enum Effort {
        /// Nothing is asked for. For a session: the provider's setting counts.
        #[default]
        Default,
        None,
        Minimal,
        Low,
        Medium,
        High,
        Xhigh,
        Max,
    }

    pub enum OfferKind {
        /// A key in the environment.
        Key,
        /// A server on this machine.
        Server,
    }
}

impl Effort {
    pub const ALL: [Self; 8] =
        [Self::Default, Self::None, Self::Minimal, Self::Low, Self::Medium, Self::High, Self::Xhigh, Self::Max];
}

records! {
    pub struct Preset {
        pub name: String,
        /// Such as "LM Studio".
        pub label: String,
        pub base_url: String,
        pub api: Api,
        /// Where its key usually is. Null for a server that runs on the user's machine.
        pub key_variable: Option<String>,
        /// The page on which a key is made.
        pub key_page: Option<String>,
    }

    /// With its preset's defaults and the `BELAY_*` variables applied.
    pub struct Provider {
        pub name: String,
        pub label: String,
        pub preset: Option<String>,
        /// Null for the model that Belay runs itself.
        pub base_url: Option<String>,
        /// The file of the model that Belay runs itself.
        pub gguf: Option<String>,
        pub api: Api,
        pub model: Option<String>,
        pub key_source: KeySource,
        pub key_variable: Option<String>,
        pub effort: Effort,
        /// Of `model`. Null when it is assumed to be 128,000 tokens.
        pub context_window: Option<u64>,
        /// Of `model`.
        pub price: Option<Price>,
        pub one_call_at_a_time: bool,
        pub vision: bool,
        /// Without any password.
        pub proxy: Option<String>,
        pub is_default: bool,
    }

    pub struct Providers {
        pub providers: Vec<Provider>,
        pub presets: Vec<Preset>,
    }

    pub struct Models {
        pub models: Vec<String>,
        /// The same models, with what the server says of each.
        pub details: Vec<ModelInfo>,
    }

    pub struct ModelInfo {
        pub id: String,
        pub context_window: Option<u64>,
        pub price: Option<Price>,
        /// Null when the server does not say.
        pub calls_tools: Option<bool>,
    }

    pub struct ConnectionTest {
        pub model: String,
        pub milliseconds: u64,
        /// It was asked to call a tool, and did.
        pub calls_tools: bool,
        /// What to know before relying on it, as sentences.
        pub warnings: Vec<String>,
    }

    /// Something on this machine that can be a provider. Saving one with the preset's name and
    /// `base_url` takes it.
    pub struct Offer {
        pub kind: OfferKind,
        pub preset: String,
        pub label: String,
        pub base_url: String,
        /// The variable that holds the key.
        pub key_variable: Option<String>,
        /// A server's. A key is not used until the user takes it.
        pub models: Vec<ModelInfo>,
    }

    pub struct LocalSuggestion {
        pub source: String,
        pub label: String,
        pub description: String,
    }

    /// What `local.install` would do.
    pub struct LocalPlan {
        pub source: String,
        /// The model's name.
        pub model: String,
        pub model_bytes: u64,
        /// The `llama-server` that was found. Null when it has to be downloaded.
        pub server: Option<String>,
        /// Of the server's download, or 0.
        pub server_bytes: u64,
        /// What is still to be downloaded of both, after what an earlier attempt left.
        pub download_bytes: u64,
        /// Where the model is or will be.
        pub location: String,
    }

    #[serde(tag = "state", rename_all = "snake_case")]
    pub enum LocalState {
        /// Nothing is running. A round starts the server when it needs it.
        Stopped,
        /// `done` and `total` count the bytes of all files. `verifying` is set while a digest is checked.
        Downloading { file: String, done: u64, total: u64, verifying: bool },
        /// The server is loading the model.
        Starting,
        Running,
        Failed { error: Error },
    }

    pub struct LocalStatus {
        pub state: LocalState,
        /// The default comes first.
        pub suggestions: Vec<LocalSuggestion>,
        /// What has been downloaded, in whole or in part.
        pub downloads: Vec<LocalDownload>,
        /// The path of the server's log, once there is one.
        pub log: Option<String>,
    }

    pub struct LocalDownload {
        /// For `local.install` and `local.remove`.
        pub source: String,
        pub bytes: u64,
        pub complete: bool,
    }
}
