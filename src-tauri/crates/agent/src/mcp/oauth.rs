//! Signing in to a server. The flow is the library's, and this keeps its tokens in the vault.

use std::path::PathBuf;
use std::sync::Arc;

use belay_protocol::{Error, ErrorCode};
use belay_storage::{FileLock, create_private_folder, read_document, write_document};
use parking_lot::Mutex;
use reqwest::Url;
use rmcp::transport::auth::*;
use serde::{Deserialize, Serialize};

use super::definition::{McpDefinition, McpEnvironment};
use crate::blocking::blocking;
use crate::variables::fill_in;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Kept {
    format: u32,
    credentials: StoredCredentials,
    /// The library does not store it, and some servers want it for a refresh.
    client_secret: Option<String>,
}

#[derive(Clone)]
struct Store {
    environment: Arc<McpEnvironment>,
    name: String,
    client_secret: Arc<Mutex<Option<String>>>,
}

impl Store {
    /// None for a server that is a program.
    async fn of(definition: &McpDefinition, environment: &Arc<McpEnvironment>) -> Result<Option<(Url, Self)>, Error> {
        let (definition, environment) = (definition.clone(), environment.clone());
        blocking(move || {
            let store =
                definition.secret_names().map(|[_, name]| Self { environment, name, client_secret: Arc::default() });
            Ok(definition.url()?.zip(store))
        })
        .await
    }

    fn file(&self, extension: &str) -> PathBuf {
        self.environment.folder.join(&blake3::hash(self.name.as_bytes()).to_hex()[..24]).with_extension(extension)
    }

    fn hide(&self, credentials: &StoredCredentials) {
        let tokens = serde_json::to_value(&credentials.token_response).unwrap_or_default();
        ["access_token", "refresh_token"]
            .iter()
            .filter_map(|name| tokens[name].as_str())
            .for_each(|token| self.environment.hide(token));
    }

    async fn write(&self, text: String) -> Result<(), AuthError> {
        let store = self.clone();
        blocking(move || store.environment.vault.set(&store.name, &text)).await.map_err(unusable)
    }

    async fn manager(&self, url: &Url) -> Result<AuthorizationManager, AuthError> {
        // A company's own sign-in often has a private address.
        let mut manager = AuthorizationManager::new_allowing_private_addresses(url.clone()).await?;
        manager.set_credential_store(self.clone());
        Ok(manager)
    }
}

fn unusable(error: Error) -> AuthError {
    AuthError::InternalError(error.message)
}

#[async_trait::async_trait]
impl CredentialStore for Store {
    async fn load(&self) -> Result<Option<StoredCredentials>, AuthError> {
        let store = self.clone();
        let text = blocking(move || store.environment.vault.get(&store.name)).await.map_err(unusable)?;
        // One that cannot be read is as good as none: the user signs in again.
        let Some(kept) =
            text.and_then(|text| serde_json::from_str::<Kept>(&text).ok()).filter(|kept| kept.format == FORMAT)
        else {
            return Ok(None);
        };
        self.hide(&kept.credentials);
        let mut known = self.client_secret.lock();
        *known = known.take().or(kept.client_secret);
        Ok(Some(kept.credentials))
    }

    async fn save(&self, credentials: StoredCredentials) -> Result<(), AuthError> {
        self.hide(&credentials);
        let kept = Kept {
            format: FORMAT,
            credentials,
            client_secret: self.client_secret.lock().clone().filter(|secret| !secret.is_empty()),
        };
        self.write(serde_json::to_string(&kept).map_err(|error| AuthError::InternalError(error.to_string()))?).await
    }

    /// The library asks for this when it finds another issuer, and then uses no token. That is also what it finds while
    /// discovery is down for a moment, which must not sign the user out.
    async fn clear(&self) -> Result<(), AuthError> {
        Ok(())
    }

    async fn on_refresh_token_rejected(&self, _: &StoredCredentials) -> Result<(), AuthError> {
        self.write(String::new()).await
    }

    /// A refresh token may work only once, and several Belay processes may hold it.
    async fn acquire_refresh_guard(&self) -> Result<Option<CredentialRefreshGuard>, AuthError> {
        let (folder, file) = (self.environment.folder.clone(), self.file("lock"));
        let lock = blocking(move || Ok(create_private_folder(&folder).and_then(|()| FileLock::wait(&file))?));
        Ok(Some(CredentialRefreshGuard::new(lock.await.map_err(unusable)?)))
    }
}

fn failed(title: &str, cause: impl std::fmt::Display) -> Error {
    let message = format!(
        "{title} could not be signed in to: {}.",
        belay_process::cut_middle(cause.to_string().trim_end_matches('.'), 400)
    );
    Error::new(
        ErrorCode::LoginRefused,
        message,
        "Try again. A server that registers no clients needs `client_id` in its settings, or a token.",
    )
}

fn client(id: &str, secret: Option<String>, redirect: &str) -> OAuthClientConfig {
    let mut client = OAuthClientConfig::new(id, redirect);
    client.client_secret = secret.filter(|secret| !secret.is_empty());
    client
}

/// None unless the user has signed in.
pub async fn resume(
    definition: &McpDefinition,
    environment: &Arc<McpEnvironment>,
) -> Result<Option<AuthorizationManager>, Error> {
    let Some((url, store)) = Store::of(definition, environment).await? else { return Ok(None) };
    let resuming = async {
        let Some(credentials) = store.load().await? else { return Ok(None) };
        let mut manager = store.manager(&url).await?;
        if let Some(challenge) = read_document::<String>(&store.file("json"), FORMAT).ok().flatten() {
            manager.set_metadata(manager.resolve_metadata_from_challenge(Some(&challenge)).await?.metadata);
        }
        if !manager.initialize_from_store().await? {
            return Ok(None);
        }
        let secret = store.client_secret.lock().clone();
        manager.configure_client(client(&credentials.client_id, secret, url.as_str()))?;
        Ok(Some(manager))
    };
    resuming
        .await
        .map_err(|error: AuthError| Error { code: ErrorCode::ServerFailed, ..failed(&definition.title(), error) })
}

/// The challenge is kept, as the sign-in may come in another process and the server may not repeat it there.
pub async fn sign_in_needed(
    definition: &McpDefinition,
    environment: &Arc<McpEnvironment>,
    challenge: Option<String>,
) -> Error {
    let (title, name) = (definition.title(), &definition.name);
    let has_own_header = definition.settings.headers.keys().any(|header| header.eq_ignore_ascii_case("authorization"));
    if has_own_header
        || definition.secret_names().is_some_and(|[token, _]| environment.vault.has(&token).unwrap_or(false))
    {
        return Error::new(
            ErrorCode::KeyRefused,
            format!("{title} refused its token."),
            "Give it another in Settings.",
        );
    }
    if let (Ok(Some((_, store))), Some(challenge)) = (Store::of(definition, environment).await, challenge) {
        // Without it, the sign-in goes by what the server publishes.
        let _ = write_document(&store.file("json"), FORMAT, &challenge);
    }
    Error::new(
        ErrorCode::LoginRefused,
        format!("{title} needs a sign-in."),
        format!("Sign in from Settings, or run `belay mcp login {name}`."),
    )
}

pub struct PendingSignIn {
    /// For the user's browser.
    pub url: String,
    title: String,
    manager: AuthorizationManager,
}

pub async fn begin(
    definition: &McpDefinition,
    environment: &Arc<McpEnvironment>,
    redirect: &str,
) -> Result<PendingSignIn, Error> {
    let (title, settings) = (definition.title(), &definition.settings);
    let Some((url, store)) = Store::of(definition, environment).await?.filter(|_| definition.trusted) else {
        return Err(Error::new(
            ErrorCode::BadRequest,
            format!("{title} has no sign-in."),
            "Only a trusted server with a `url` has one.",
        ));
    };
    let challenge: Option<String> = read_document(&store.file("json"), FORMAT)?;
    let [id, secret] = [&settings.client_id, &settings.client_secret]
        .map(|written| written.as_deref().map(|text| fill_in(text, &title)).transpose());
    let (id, secret) = (id?, secret?);
    let beginning = async {
        let mut manager = store.manager(&url).await?;
        let metadata = manager.resolve_metadata_from_challenge(challenge.as_deref()).await?.metadata;
        manager.set_metadata(metadata);
        let mut scopes =
            if settings.scopes.is_empty() { manager.select_initial_scopes(&[]).await } else { settings.scopes.clone() };
        // A sign-in for more rights keeps those that were given.
        let granted = store.load().await?.map(|earlier| earlier.granted_scopes).unwrap_or_default();
        scopes.extend(granted.into_iter().filter(|scope| !scopes.contains(scope)).collect::<Vec<_>>());
        let scopes: Vec<&str> = scopes.iter().map(String::as_str).collect();
        let client = match id {
            Some(id) => client(&id, secret, redirect),
            None => manager.register_client("Belay", redirect, &scopes).await?,
        };
        *store.client_secret.lock() = Some(client.client_secret.clone().unwrap_or_default());
        manager.configure_client(client)?;
        Ok((manager.get_authorization_url(&scopes).await?, manager))
    };
    let (url, manager) = beginning.await.map_err(|error: AuthError| failed(&title, error))?;
    Ok(PendingSignIn { url, title, manager })
}

fn parameter(url: &str, name: &str) -> Option<String> {
    Url::parse(url).ok()?.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

impl PendingSignIn {
    /// Anything on this machine can reach the port, so only a redirect with this sign-in's state counts.
    pub fn is_answered_by(&self, redirect: &str) -> bool {
        parameter(redirect, "state").is_some_and(|state| Some(state) == parameter(&self.url, "state"))
    }

    pub async fn finish(&self, redirect: &str) -> Result<(), Error> {
        if let Some(refusal) = parameter(redirect, "error") {
            return Err(failed(
                &self.title,
                format!("{refusal} {}", parameter(redirect, "error_description").unwrap_or_default()).trim_end(),
            ));
        }
        let answer = AuthorizationCallback::from_redirect_url(redirect).map_err(|error| failed(&self.title, error))?;
        let exchanged = self
            .manager
            .exchange_code_for_token_with_issuer(&answer.code, &answer.csrf_token, answer.issuer.as_deref())
            .await;
        exchanged.map(drop).map_err(|error| failed(&self.title, error))
    }
}
