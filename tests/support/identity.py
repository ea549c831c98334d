"""An OpenID Connect provider on loopback, which signs in whoever `claims` describes."""

import time
from urllib.parse import urlencode

from joserfc import jwt
from joserfc.jwk import RSAKey

from tests.support.loopback import Reply

SIGN_IN = {
    "GOOGLE_CLIENT_ID": "vouch-client",
    "GOOGLE_CLIENT_SECRET": "client-secret-4be1",
    "VOUCH_API_TOKEN": "api-token-77c0d2",
}


class Provider:
    def __init__(self):
        self.claims = {}
        self._key = RSAKey.generate_key(2048, {"kid": "only"})
        self._nonce = None

    def __call__(self, call):
        issuer = f"http://{call.headers['host']}"
        if call.path == "/authorize":
            self._nonce = call.params["nonce"]
            back = urlencode({"code": "code", "state": call.params["state"]})
            return Reply(status=302, headers={"Location": f"{call.params['redirect_uri']}?{back}"})
        if call.path == "/token":
            now = int(time.time())
            claims = {
                "iss": issuer,
                "sub": "1",
                "aud": SIGN_IN["GOOGLE_CLIENT_ID"],
                "iat": now,
                "exp": now + 600,
            }
            claims |= {"nonce": self._nonce, **self.claims}
            signed = jwt.encode({"alg": "RS256", "kid": "only"}, claims, self._key)
            return {"access_token": "access", "token_type": "Bearer", "id_token": signed}
        if call.path == "/keys":
            return {"keys": [self._key.as_dict(private=False)]}
        return {
            "issuer": issuer,
            "authorization_endpoint": f"{issuer}/authorize",
            "token_endpoint": f"{issuer}/token",
            "jwks_uri": f"{issuer}/keys",
        }
