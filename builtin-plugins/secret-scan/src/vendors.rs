//! The vendors' credentials: name, description, the vendor's own domains, and formats in the
//! notation of [`crate::shape`].
//!
//! Of the formats that fit, the first wins. No checksum is verified: a token with one wrong
//! character still gives away the rest.

use crate::kind::{Kind, credential};

#[rustfmt::skip]
pub static BY_SHAPE: &[Kind] = &[
    // Models and AI services
    credential("anthropic-key", "Anthropic API key or OAuth token", "anthropic.com claude.ai claude.com", &[
        "sk-ant-{w32+}",
    ]),
    credential("openrouter-key", "OpenRouter API key", "openrouter.ai", &["sk-or-v1-{a32+}"]),
    credential("langfuse-key", "Langfuse secret key", "langfuse.com", &["sk-lf-{g36}"]),
    credential("openai-key", "OpenAI API key", "openai.com", &[
        "sk-proj-{w20+}", "sk-svcacct-{w20+}", "sk-admin-{w20+}", "sk-None-{w20+}", "sk-{a20}T3BlbkFJ{w1+}",
        "sk-{a48}",
    ]),
    credential("deepseek-key", "DeepSeek or DashScope API key", "deepseek.com dashscope.aliyuncs.com dashscope-intl.aliyuncs.com", &[
        "sk-{h32}",
    ]),
    credential("model-api-key", "API key in the `sk-` style of many model providers", "", &["sk-{w20+}"]),
    credential("huggingface-token", "Hugging Face token", "huggingface.co hf.co", &[
        "hf_{a30+}", "hf_oauth_{a30+}", "api_org_{a30+}",
    ]),
    credential("groq-key", "Groq API key", "groq.com", &["gsk_{a40+}"]),
    credential("xai-key", "xAI API key", "x.ai", &["xai-{a40+}"]),
    credential("perplexity-key", "Perplexity API key", "perplexity.ai", &["pplx-{a40+}"]),
    credential("replicate-token", "Replicate API token", "replicate.com", &["r8_{w35+}"]),
    credential("cerebras-key", "Cerebras API key", "cerebras.ai", &["csk-{a40+}"]),
    credential("fireworks-key", "Fireworks AI API key", "fireworks.ai", &["fw_{a22+}"]),
    credential("together-key", "Together AI API key", "together.xyz together.ai", &["tgp_v1_{w40+}"]),
    credential("nvidia-key", "NVIDIA API key", "nvidia.com nvcr.io", &["nvapi-{w40+}"]),
    credential("anyscale-key", "Anyscale API key", "anyscale.com", &["esecret_{a20+}"]),
    credential("voyage-key", "Voyage AI API key", "voyageai.com", &["pa-{w43}"]),
    credential("jina-key", "Jina AI API key", "jina.ai", &["jina_{w50+}"]),
    credential("pinecone-key", "Pinecone API key", "pinecone.io", &["pcsk_{w40+}"]),
    credential("langsmith-key", "LangSmith API key", "langchain.com", &["lsv2_pt_{w32+}", "lsv2_sk_{w32+}"]),
    credential("llamacloud-key", "LlamaCloud API key", "llamaindex.ai", &["llx-{a40+}"]),
    credential("tavily-key", "Tavily API key", "tavily.com", &["tvly-{w28+}"]),
    credential("firecrawl-key", "Firecrawl API key", "firecrawl.dev", &["fc-{h32}"]),
    credential("elevenlabs-key", "ElevenLabs API key", "elevenlabs.io", &["sk_{h48}"]),
    credential("wandb-key", "Weights & Biases API key", "wandb.ai", &["wandb_v1_{w40+}"]),
    credential("runpod-key", "RunPod API key", "runpod.io runpod.ai", &["rpa_{a40+}"]),
    credential("e2b-key", "E2B API key", "e2b.dev e2b.app", &["e2b_{h40}"]),
    // Clouds and hosting
    credential("aws-key", "AWS access key id", "amazonaws.com", &[
        "AKIA{u16}", "ASIA{u16}", "ABIA{u16}", "ACCA{u16}", "A3T{u17}",
    ]),
    credential("aws-token", "AWS session token or Bedrock API key", "amazonaws.com", &[
        "IQoJb3JpZ2lu{b80+}", "FwoGZXIvYXdz{b80+}", "FQoGZXIvYXdz{b80+}", "ABSK{b80+}",
        "bedrock-api-key-{b60+}",
    ]),
    credential("google-api-key", "Google API key", "googleapis.com", &["AIza{w35+}", "AQ.Ab8{w40+}"]),
    credential("google-oauth-secret", "Google OAuth client secret or token", "googleapis.com accounts.google.com", &[
        "GOCSPX-{w24+}", "ya29.{t30+}", "1//0{w40+}",
    ]),
    credential("firebase-server-key", "Firebase Cloud Messaging key", "fcm.googleapis.com", &[
        "AAAA{w7}:APA91b{w100+}",
    ]),
    credential("azure-key", "Azure storage, service or DevOps key", "azure.com windows.net microsoft.com visualstudio.com", &[
        "{a52}JQQJ9{a27+}", "{b76}+ASt{b8}", "{b33}+ASb{b7}", "{b33}+AEh{b7}", "{b42}AzFu{b10}",
    ]),
    credential("azure-client-secret", "Microsoft Entra client secret", "login.microsoftonline.com", &[
        "{t3}{d1}Q~{t31-34}",
    ]),
    credential("alibaba-key", "Alibaba Cloud access key id", "aliyuncs.com", &["LTAI{a12-24}"]),
    credential("tencent-key", "Tencent Cloud secret id", "tencentcloudapi.com", &["AKID{a32}"]),
    credential("yandex-key", "Yandex Cloud API key or OAuth token", "yandex.net yandex.ru", &[
        "AQVN{w35-38}", "y0_{w50+}",
    ]),
    credential("digitalocean-token", "DigitalOcean token", "digitalocean.com", &[
        "dop_v1_{a60+}", "doo_v1_{a60+}", "dor_v1_{a60+}",
    ]),
    credential("cloudflare-token", "Cloudflare API token or key", "cloudflare.com", &[
        "cfut_{a40+}", "cfat_{a40+}", "cfk_{a40+}", "v1.0-{h24}-{h100+}",
    ]),
    credential("heroku-key", "Heroku API key", "heroku.com", &["HRKU-{w36+}"]),
    credential("vercel-token", "Vercel token", "vercel.com vercel.sh", &[
        "vcp_{a24+}", "vci_{a24+}", "vca_{a24+}", "vcr_{a24+}", "vck_{a24+}", "vercel_blob_rw_{w30+}",
    ]),
    credential("netlify-token", "Netlify token", "netlify.com", &[
        "nfp_{a36+}", "nfc_{a36+}", "nfo_{a36+}", "nfu_{a36+}", "nfb_{a36+}",
    ]),
    credential("fly-token", "Fly.io token", "fly.io machines.dev", &[
        "fo1_{w40+}", "fm1a_{b60+}", "fm1r_{b60+}", "fm2_{b60+}",
    ]),
    credential("render-key", "Render API key", "render.com", &["rnd_{a24+}"]),
    credential("scalingo-token", "Scalingo API token", "scalingo.com", &["tk-us-{w48}"]),
    credential("deno-token", "Deno Deploy token", "deno.com", &["ddp_{a36+}", "ddo_{a36+}"]),
    credential("tailscale-key", "Tailscale key", "tailscale.com", &["tskey-{w24+}"]),
    credential("ngrok-token", "ngrok token", "ngrok.com", &["{a27}_{d1}{a19-20}"]),
    credential("pulumi-token", "Pulumi access token", "pulumi.com", &["pul-{h40}"]),
    credential("terraform-token", "HCP Terraform token", "terraform.io", &["{a14}.atlasv1.{t50+}"]),
    credential("openshift-token", "OpenShift token", "", &["sha256~{w43}"]),
    // Databases and data
    credential("supabase-key", "Supabase token or secret key", "supabase.com supabase.co", &[
        "sbp_{w40+}", "sb_secret_{w24+}",
    ]),
    credential("planetscale-token", "PlanetScale token or password", "planetscale.com psdb.cloud", &[
        "pscale_tkn_{t32+}", "pscale_pw_{t32+}", "pscale_oauth_{t32+}",
    ]),
    credential("neon-key", "Neon API key or password", "neon.tech", &["napi_{a56+}", "npg_{a12-16}"]),
    credential("mongodb-atlas-secret", "MongoDB Atlas service account secret", "mongodb.com", &[
        "mdb_sa_sk_{w32+}",
    ]),
    credential("aiven-password", "Aiven service password", "aivencloud.com", &["AVNS_{w16+}"]),
    credential("databricks-token", "Databricks token", "databricks.com azuredatabricks.net", &[
        "dapi{h32}-{d1}", "dapi{h32}", "dose{h32}",
    ]),
    credential("confluent-secret", "Confluent Cloud API secret", "confluent.cloud", &["cflt{b60}"]),
    credential("xata-key", "Xata API key", "xata.io xata.sh", &["xau_{a30+}"]),
    credential("prefect-key", "Prefect API key", "prefect.cloud", &["pnu_{a36+}", "pnb_{a36+}"]),
    // Code hosting and builds
    credential("github-token", "GitHub token", "github.com githubusercontent.com githubcopilot.com github.ai ghcr.io ghe.com", &[
        "ghp_{a30+}", "gho_{a30+}", "ghu_{a30+}", "ghs_{t30+}", "ghr_{a30+}", "github_pat_{w50+}",
    ]),
    credential("gitlab-token", "GitLab token", "gitlab.com", &[
        "glpat-{t20+}", "gloas-{t20+}", "gldt-{t20+}", "glrt-{t20+}", "glrtr-{t20+}", "glcbt-{t20+}",
        "glptt-{t20+}", "glft-{t20+}", "glimt-{t20+}", "glagent-{t20+}", "glsoat-{t20+}", "glffct-{t20+}",
        "glwt-{t20+}", "GR1348941{w20+}",
    ]),
    credential("atlassian-token", "Atlassian or Bitbucket token", "atlassian.com atlassian.net bitbucket.org", &[
        "ATATT{t60+}", "ATCTT{t60+}", "ATBB{a28+}", "BBDC-{b40+}",
    ]),
    credential("sourcegraph-token", "Sourcegraph token", "sourcegraph.com", &["sgp_{w40+}", "sgd_{h64}"]),
    credential("circleci-token", "CircleCI token", "circleci.com", &["CCIPAT_{w40+}", "CCIPRJ_{w40+}"]),
    credential("buildkite-token", "Buildkite token", "buildkite.com", &["bkua_{a40+}", "bkct_{t40+}"]),
    credential("harness-token", "Harness token", "harness.io", &[
        "pat.{w22}.{h24}.{a20+}", "sat.{w22}.{h24}.{a20+}",
    ]),
    credential("sonar-token", "SonarQube token", "sonarcloud.io", &["squ_{h40}", "sqp_{h40}", "sqa_{h40}"]),
    credential("snyk-token", "Snyk token", "snyk.io", &["snyk_uat.{t40+}", "snyk_sat.{t40+}"]),
    // Packages
    credential("npm-token", "npm token", "npmjs.org npmjs.com", &["npm_{a36+}"]),
    credential("pypi-token", "PyPI token", "pypi.org", &["pypi-Ag{w40+}"]),
    credential("rubygems-key", "RubyGems API key", "rubygems.org", &["rubygems_{h48+}"]),
    credential("crates-io-token", "crates.io token", "crates.io", &["cio{a32}"]),
    credential("nuget-key", "NuGet API key", "nuget.org", &["oy2{a43}"]),
    credential("docker-token", "Docker Hub token", "docker.com docker.io", &[
        "dckr_pat_{w24+}", "dckr_oat_{w24+}",
    ]),
    credential("jfrog-token", "JFrog key or reference token", "jfrog.io", &["AKCp{a60+}", "cmVmdGtu{a50+}"]),
    credential("clojars-token", "Clojars token", "clojars.org", &["CLOJARS_{a60}"]),
    // Chat and social
    credential("slack-token", "Slack token", "slack.com", &[
        "xoxb-{w20+}", "xoxp-{w20+}", "xoxa-{w20+}", "xoxr-{w20+}", "xoxs-{w20+}", "xoxo-{w20+}",
        "xoxc-{w20+}", "xoxd-{b40+}", "xoxe-{w20+}", "xoxe.xox{w20+}", "xapp-{w20+}", "xwfp-{w20+}",
    ]),
    credential("slack-webhook", "Slack webhook", "hooks.slack.com", &[
        "hooks.slack.com/services/{u8+}/{u8+}/{a20+}", "hooks.slack.com/workflows/{b40+}",
        "hooks.slack.com/triggers/{b40+}",
    ]),
    credential("discord-token", "Discord bot token", "discord.com discordapp.com", &[
        "{a23-28}.{w6}.{w27-40}",
    ]),
    credential("discord-webhook", "Discord webhook", "discord.com discordapp.com", &[
        "discord.com/api/webhooks/{d16-21}/{w50+}", "discordapp.com/api/webhooks/{d16-21}/{w50+}",
    ]),
    credential("teams-webhook", "Microsoft Teams webhook", "webhook.office.com", &[
        "webhookb2/{g36}@{g36}/IncomingWebhook/{h32}/{b36+}",
    ]),
    credential("telegram-token", "Telegram bot token", "telegram.org", &[
        "{d8-12}:AA{w32-34}", "bot{d8-12}:{w34-36}", "{d8-10}:{w35}",
    ]),
    credential("twilio-key", "Twilio API key", "twilio.com", &["SK{h32}"]),
    credential("facebook-token", "Meta access token", "facebook.com", &["EAA{a80+}"]),
    // Email
    credential("sendgrid-key", "SendGrid API key", "sendgrid.com sendgrid.net", &["SG.{w16-32}.{w32+}"]),
    credential("mailgun-key", "Mailgun API key", "mailgun.net", &["key-{a32}", "{h32}-{h8}-{h8}"]),
    credential("mailchimp-key", "Mailchimp API key", "mailchimp.com", &["{h32}-us{d1-2}"]),
    credential("brevo-key", "Brevo API or SMTP key", "brevo.com sendinblue.com", &[
        "xkeysib-{w64+}", "xsmtpsib-{w64+}",
    ]),
    credential("resend-key", "Resend API key", "resend.com", &["re_{a8}_{a24}", "re_{a32-36}"]),
    credential("mailersend-token", "MailerSend token", "mailersend.com", &["mlsn.{a60+}"]),
    credential("klaviyo-key", "Klaviyo private key", "klaviyo.com", &["pk_{h34}"]),
    // Payments and commerce
    credential("stripe-key", "Stripe secret, restricted or webhook key", "stripe.com", &[
        "sk_live_{a20+}", "sk_test_{a20+}", "sk_org_{w20+}", "rk_live_{a20+}", "rk_test_{a20+}",
        "whsec_{b24+}",
    ]),
    credential("square-token", "Square token or secret", "squareup.com squareupsandbox.com", &[
        "sq0atp-{w22+}", "sq0csp-{w40+}", "sq0csb-{w40+}", "EAAA{w60}",
    ]),
    credential("braintree-token", "Braintree access token", "braintreegateway.com braintree-api.com", &[
        "access_token$production${a16}${h32}", "access_token$sandbox${a16}${h32}",
    ]),
    credential("paypal-token", "PayPal access token", "paypal.com", &["A21AA{w80+}"]),
    credential("paddle-key", "Paddle API key", "paddle.com", &[
        "pdl_live_apikey_{w40+}", "pdl_sdbx_apikey_{w40+}",
    ]),
    credential("razorpay-key", "Razorpay live key", "razorpay.com", &["rzp_live_{a14+}"]),
    credential("flutterwave-key", "Flutterwave secret key", "flutterwave.com", &[
        "FLWSECK-{w32+}", "FLWSECK_TEST-{w12+}",
    ]),
    credential("plaid-token", "Plaid access token", "plaid.com", &[
        "access-production-{g36}", "access-development-{g36}", "access-sandbox-{g36}",
    ]),
    credential("mercadopago-token", "Mercado Pago access token", "mercadopago.com", &[
        "APP_USR-{d10+}-{d6}-{h32}-{d6+}",
    ]),
    credential("shopify-token", "Shopify token or secret", "myshopify.com shopify.com", &[
        "shpat_{a32+}", "shpca_{a32+}", "shppa_{a32+}", "shpss_{a32+}",
    ]),
    credential("shippo-token", "Shippo token", "goshippo.com", &["shippo_live_{h40}", "shippo_test_{h40}"]),
    credential("easypost-key", "EasyPost API key", "easypost.com", &["EZAK{a54}", "EZTK{a54}"]),
    credential("duffel-token", "Duffel token", "duffel.com", &["duffel_live_{w40+}", "duffel_test_{w40+}"]),
    // Monitoring
    credential("sentry-token", "Sentry token", "sentry.io", &[
        "sntrys_{b40+}", "sntryu_{a60+}", "sntrya_{a60+}", "sntryi_{a60+}",
    ]),
    credential("grafana-token", "Grafana token", "grafana.com grafana.net", &[
        "glsa_{w32+}", "glc_{b32+}", "eyJrIjoi{b50+}",
    ]),
    credential("new-relic-key", "New Relic key", "newrelic.com", &[
        "NRAK-{a27}", "NRAA-{a27}", "NRII-{w32}", "NRIQ-{w32}", "{a36}NRAL",
    ]),
    credential("dynatrace-token", "Dynatrace token", "dynatrace.com", &["dt0{a3}.{a8-24}.{a64}"]),
    credential("honeycomb-key", "Honeycomb ingest key", "honeycomb.io", &[
        "hcaik_{a58}", "hcxik_{a58}", "hcamk_{a26}:{a32}",
    ]),
    credential("posthog-key", "PostHog personal API key", "posthog.com", &["phx_{a40+}", "phs_{a40+}"]),
    credential("axiom-token", "Axiom token", "axiom.co", &["xaat-{g36}", "xapt-{g36}"]),
    credential("pagerduty-token", "PagerDuty token", "pagerduty.com", &["pdus+_{w40+}", "pdeu+_{w40+}"]),
    // Secret stores and identity
    credential("vault-token", "HashiCorp Vault token", "hashicorp.cloud", &[
        "hvs.{w24+}", "hvb.{w24+}", "hvr.{w24+}",
    ]),
    credential("doppler-token", "Doppler token", "doppler.com", &[
        "dp.pt.{a40+}", "dp.st.{t40+}", "dp.sa.{a40+}", "dp.ct.{a40+}", "dp.scim.{a40+}", "dp.audit.{a40+}",
    ]),
    credential("1password-secret", "1Password service account token or secret key", "1password.com 1password.eu", &[
        "ops_eyJ{b60+}", "A3-{u6}-{u6}-{u5}-{u5}-{u5}-{u5}", "A3-{u6}-{u11}-{u5}-{u5}-{u5}",
    ]),
    credential("bitwarden-token", "Bitwarden access token", "bitwarden.com bitwarden.eu", &[
        "0.{g36}.{a30}:{b24}",
    ]),
    credential("infisical-token", "Infisical service token", "infisical.com", &["st.{g24-36}.{h32}.{h32}"]),
    credential("age-key", "age secret key", "", &["AGE-SECRET-KEY-1{u58}"]),
    credential("jwt", "JSON Web Token", "", &["eyJ{w8+}.{w0+}.{w0+}.{w16+}.{w16+}", "eyJ{w8+}.{w8+}.{w16+}"]),
    credential("bare-private-key", "Private key without its PEM lines", "", &[
        "MII{b3}IBAAK{b50+}", "MII{b3}IBADANBgkqhkiG9w0BAQEFAAS{b30+}", "MC4CAQAwBQYDK2VwBCIE{b44}",
        "b3BlbnNzaC1rZXktdjE{b50+}",
    ]),
    // Other services
    credential("notion-token", "Notion token", "notion.com notion.so", &["ntn_{a40+}", "secret_{a43}"]),
    credential("linear-key", "Linear API key", "linear.app", &["lin_api_{a40+}", "lin_oauth_{a40+}"]),
    credential("airtable-token", "Airtable token", "airtable.com", &["pat{a14}.{h64}"]),
    credential("asana-token", "Asana token", "asana.com", &["1/{d13-19}:{h32}", "2/{d13-19}/{d13-19}:{h32}"]),
    credential("figma-token", "Figma token", "figma.com", &["figd_{w40+}", "figu_{w40+}"]),
    credential("postman-key", "Postman API key", "getpostman.com postman.com", &[
        "PMAK-{h24}-{h34}", "PMAT-{a26}",
    ]),
    credential("hubspot-token", "HubSpot token", "hubapi.com", &[
        "pat-na1-{g36}", "pat-na2-{g36}", "pat-eu1-{g36}",
    ]),
    credential("salesforce-token", "Salesforce session or refresh token", "salesforce.com force.com", &[
        "00D{a12-15}!{t80+}", "5Aep{t60+}",
    ]),
    credential("dropbox-token", "Dropbox token", "dropboxapi.com", &["sl.u.{w100+}", "sl.{w100+}"]),
    credential("mapbox-token", "Mapbox secret token", "mapbox.com", &["sk.eyJ{w20+}.{w20+}"]),
    credential("contentful-token", "Contentful token", "contentful.com", &["CFPAT-{w40+}"]),
    credential("typeform-token", "Typeform token", "typeform.com", &["tfp_{w40+}"]),
    credential("readme-key", "ReadMe API key", "readme.com readme.io", &["rdme_{a70}"]),
    credential("adobe-secret", "Adobe client secret", "adobelogin.com adobe.io", &["p8e-{w32}"]),
    credential("frameio-token", "Frame.io token", "frame.io", &["fio-u-{w64}"]),
    credential("launchdarkly-key", "LaunchDarkly access token or SDK key", "launchdarkly.com", &[
        "api-{h8}-{h4}-4{h3}-{h4}-{h12}", "sdk-{h8}-{h4}-4{h3}-{h4}-{h12}",
    ]),
    credential("apify-token", "Apify token", "apify.com", &["apify_api_{a36}"]),
    credential("zapier-webhook", "Zapier webhook", "hooks.zapier.com", &[
        "hooks.zapier.com/hooks/catch/{d4+}/{a6+}",
    ]),
];

/// Credentials with no mark of their own. One is found when its name holds the first word of the
/// kind's, as `DATADOG_API_KEY` does.
pub static BY_NAME: &[Kind] = &[
    credential("aws-secret-key", "AWS secret access key", "amazonaws.com", &[]),
    credential("datadog-key", "Datadog API or application key", "datadoghq.com datadoghq.eu", &[]),
    credential("mistral-key", "Mistral API key", "mistral.ai", &[]),
    credential("cohere-key", "Cohere API key", "cohere.com cohere.ai", &[]),
    credential("deepgram-key", "Deepgram API key", "deepgram.com", &[]),
    credential("twilio-auth-token", "Twilio auth token", "twilio.com", &[]),
    credential("postmark-token", "Postmark token", "postmarkapp.com", &[]),
    credential("algolia-key", "Algolia API key", "algolia.net algolia.com algolianet.com", &[]),
    credential("okta-token", "Okta API token", "okta.com", &[]),
    credential("auth0-secret", "Auth0 client secret", "auth0.com", &[]),
    credential("linode-token", "Linode token", "linode.com", &[]),
    credential("hetzner-token", "Hetzner token", "hetzner.cloud hetzner.com", &[]),
    credential("fastly-token", "Fastly token", "fastly.com", &[]),
    credential("codecov-token", "Codecov token", "codecov.io", &[]),
    credential("rollbar-token", "Rollbar token", "rollbar.com", &[]),
    credential("zendesk-token", "Zendesk token", "zendesk.com", &[]),
];
