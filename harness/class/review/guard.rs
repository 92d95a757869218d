//! Keeps out all but the instructor's own pages: other users of the machine, and other sites in their browser.

use std::fmt;

use anyhow::{Result, anyhow};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::class::digest;

/// The first part of every address. A cookie would be sent to every other port of this machine too.
#[derive(Debug, Clone, Copy)]
pub struct Secret(u128);

impl Secret {
    pub fn new() -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)
            .map_err(|error| anyhow!("cannot make a secret for the address: {error}"))?;
        Ok(Self(u128::from_ne_bytes(bytes)))
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

pub async fn check(State(secret): State<Secret>, request: Request, next: Next) -> Response {
    let mut response = match admits(secret, request.uri().path(), request.headers()) {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, "Open the address that `harness review` printed.\n").into_response(),
    };
    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// The port is free, so that the server can be reached through an SSH tunnel.
fn admits(secret: Secret, path: &str, headers: &HeaderMap) -> bool {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let is_local = matches!(host.rsplit_once(':').map_or(host, |(name, _)| name), "127.0.0.1" | "localhost");
    let is_own_page = headers.get(header::ORIGIN).is_none_or(|origin| *origin == format!("http://{host}"));
    // Digests are compared, so that the time taken says nothing about the secret.
    is_local && is_own_page && digest::of(path.split('/').nth(1)) == digest::of([secret.to_string()])
}
