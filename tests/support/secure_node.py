"""A TPU Node that takes HTTP, HTTPS, a signature and gRPC to resolve."""

import json

from support import cloud_overrides, keys, rpc
from support.web import ACCOUNT, TOKEN, GoogleApi, HttpServer, MetadataServer, node


def serve(closing, folder):
    """Starts the servers, and returns the variables that lead to them."""
    tls, certificate = keys.tls_identity(folder)
    api = closing(
        GoogleApi(
            {"n": node([f"localhost:{closing(rpc.worker()).port}"])}, {"bucket": ["get"]}, tls=tls
        )
    )
    oauth = closing(
        HttpServer(lambda _: (200, {"access_token": TOKEN, "expires_in": 3600}), tls=tls)
    )
    key = folder / "key.json"
    key.write_text(
        json.dumps(
            {"client_email": ACCOUNT, "private_key": keys.private_key_pem(), "token_uri": oauth.url}
        )
    )
    return cloud_overrides(closing(MetadataServer()).address) | {
        "TPU_NAME": "n",
        "CLOUDSDK_API_ENDPOINT_OVERRIDES_TPU": api.url,
        "STORAGE_EMULATOR_HOST": api.url,
        "SSL_CERT_FILE": certificate,
        "GOOGLE_APPLICATION_CREDENTIALS": str(key),
    }
