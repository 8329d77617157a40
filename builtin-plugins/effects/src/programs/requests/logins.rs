//! The secrets whose names say which hosts they log in to.

use crate::programs::is_among;

/// Variables and commands in lower case, and their issuer's domains. Products that people mostly host
/// themselves, such as GitLab or Vault, have no domains to name.
const ISSUERS: [(&str, &str); 19] = [
    (
        "github_token|github_pat|github_*access_token|github_api_*|gh_token|gh_pat|gh auth token",
        "github.com githubusercontent.com githubcopilot.com github.ai ghcr.io ghe.com",
    ),
    ("aws_secret_access_key|aws_session_token", "amazonaws.com amazonaws.com.cn amazon.com aws"),
    ("anthropic_*key|claude_code_oauth_token", "anthropic.com claude.ai claude.com"),
    ("openai_*key", "openai.com azure.com"),
    ("gemini_api_key|google_api_key", "googleapis.com google.com"),
    ("hf_token|hugging*_token", "huggingface.co huggingface.cloud hf.co hf.space"),
    ("npm_token", "npmjs.org npmjs.com yarnpkg.com pkg.github.com"),
    ("pypi_*token", "pypi.org"),
    ("cargo_registry_token", "crates.io"),
    ("stripe_secret_key|stripe_api_key|stripe_key", "stripe.com"),
    ("slack_bot_token|slack_user_token|slack_app_token|slack_token", "slack.com slack-gov.com"),
    ("twilio_auth_token", "twilio.com"),
    ("sendgrid_api_key", "sendgrid.com sendgrid.net"),
    ("cloudflare_api_*|cf_api_*", "cloudflare.com"),
    ("digitalocean_*token", "digitalocean.com"),
    ("heroku_api_key", "heroku.com"),
    ("vercel_token", "vercel.com"),
    ("netlify_auth_token", "netlify.com"),
    // No web server asks for these.
    ("database_url|pgpassword|mysql_pwd|*ssh_private_key|gpg_private_key", ""),
];

/// Whether `secret` is known to be for other hosts. One with a name such as `API_TOKEN` may be for any.
pub fn is_foreign(secret: &str, host: &str) -> bool {
    let (name, host) = (secret.trim_start_matches('$').to_ascii_lowercase(), host.trim_end_matches('.'));
    ISSUERS.iter().find(|(names, _)| is_among(names, &name)).is_some_and(|(_, domains)| {
        let mut below = domains.split_whitespace().filter_map(|domain| host.strip_suffix(domain));
        !below.any(|rest| rest.is_empty() || rest.ends_with('.'))
    })
}
