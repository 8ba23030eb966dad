import { createHash, randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { World } from "../world";
import type { McpScript } from "./script";
import { HttpStandIn } from "./stand-in";

/** A stand-in behind OAuth, with registration, PKCE and refresh tokens that work once. */
export class OAuthStandIn {
  /** The tokens that are good. Clear a set to expire or revoke them. */
  readonly accessTokens = new Set<string>();
  readonly refreshTokens = new Set<string>();
  /** The `grant_type` of each request for a token that was granted. */
  readonly grants: string[] = [];
  /** The user says no on the sign-in page. */
  denies = false;
  /** Where the server's metadata is, which its challenge names. */
  description = "/.well-known/oauth-protected-resource/mcp";
  /** What follows the origin in the issuer's address. */
  issuerPath = "";
  private readonly clients = new Map<string, string[]>();
  private readonly codes = new Map<string, URLSearchParams>();

  private constructor(readonly server: HttpStandIn) {}

  static async start(world: World, script: McpScript = {}): Promise<OAuthStandIn> {
    const guard = new OAuthStandIn(await HttpStandIn.start(world, script));
    guard.server.script = { ...script, intercept: (...exchange) => guard.attend(...exchange) };
    return guard;
  }

  private attend(request: IncomingMessage, body: string, response: ServerResponse): unknown {
    const { origin, pathname, searchParams } = new URL(request.url ?? "", this.server.url);
    const send = (status: number, value: object, headers = {}) =>
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(value));

    const issuer = origin + this.issuerPath;
    switch (pathname) {
      case this.description:
        return send(200, { resource: this.server.url, authorization_servers: [issuer], scopes_supported: ["tools"] });
      case `/.well-known/oauth-authorization-server${this.issuerPath}`:
        return send(200, {
          issuer,
          authorization_endpoint: `${origin}/authorize`,
          token_endpoint: `${origin}/token`,
          registration_endpoint: `${origin}/register`,
          response_types_supported: ["code"],
          grant_types_supported: ["authorization_code", "refresh_token"],
          code_challenge_methods_supported: ["S256"],
          token_endpoint_auth_methods_supported: ["none"],
        });
      case "/register": {
        const client = { ...JSON.parse(body), client_id: randomUUID() };
        this.clients.set(client.client_id, client.redirect_uris);
        return send(201, client);
      }
      case "/authorize": {
        const location = this.authorize(searchParams);
        return location ? send(302, {}, { location }) : send(400, { error: "invalid_request" });
      }
      case "/token": {
        const tokens = this.grant(new URLSearchParams(body));
        return tokens ? send(200, tokens) : send(400, { error: "invalid_grant" });
      }
      case "/mcp": {
        if (this.accessTokens.has(request.headers.authorization?.replace("Bearer ", "") ?? "")) return;
        const challenge = `Bearer resource_metadata="${origin}${this.description}"`;
        return send(401, { error: "invalid_token" }, { "www-authenticate": challenge });
      }
    }
  }

  /** The user agrees at once. Gives where the browser goes next. */
  private authorize(asked: URLSearchParams): string | undefined {
    const redirect = asked.get("redirect_uri") ?? "";
    if (!this.clients.get(asked.get("client_id") ?? "")?.includes(redirect)) return undefined;
    if (asked.get("resource") !== this.server.url) return undefined;
    const code = randomUUID();
    this.codes.set(code, asked);
    const state = asked.get("state") ?? "";
    return `${redirect}?${new URLSearchParams(this.denies ? { error: "access_denied", state } : { code, state })}`;
  }

  private grant(form: URLSearchParams): object | undefined {
    const field = (name: string): string => form.get(name) ?? "";
    const proof = createHash("sha256").update(field("code_verifier")).digest("base64url");
    const good =
      field("grant_type") === "refresh_token"
        ? this.refreshTokens.delete(field("refresh_token"))
        : this.codes.get(field("code"))?.get("code_challenge") === proof && this.codes.delete(field("code"));
    if (!good) return undefined;
    const tokens = { access_token: `access-${randomUUID()}`, refresh_token: `refresh-${randomUUID()}` };
    this.accessTokens.add(tokens.access_token);
    this.refreshTokens.add(tokens.refresh_token);
    this.grants.push(field("grant_type"));
    return { ...tokens, token_type: "Bearer", expires_in: 3600 };
  }
}
