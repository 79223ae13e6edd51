"""Synthetic pictures, a tiny model that goes by their colour, and a media host on loopback."""

import base64
import http.server
import io
import ssl
import threading
from collections import Counter
from contextlib import contextmanager

import onnx
import trustme
from PIL import Image

from geosift.relevance.image.classifier import model_path
from geosift.settings import Settings

# To the model, red is the chance of being related, green of flood, and blue of the other tags.
FLOOD, WRECK, BEACH = (230, 230, 20), (200, 20, 230), (30, 230, 230)


def picture(colour, form="PNG", size=(64, 48), **options):
    return saved(Image.new("RGB", size, colour), form, **options)


def saved(image, form, **options):
    out = io.BytesIO()
    image.save(out, form, **options)
    return out.getvalue()


def inline(colour):
    return "data:image/png;base64," + base64.b64encode(picture(colour)).decode()


def install_model(home, name="colour", channels="0, 1, 2, 2"):
    model = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["": 13]>
        colour (uint8[1, 8, 8, 3] pixels) => (float[1, 4] chances)
        <int64[4] channels = {{{channels}}}, float full = {{255}}> {{
            levels = Cast<to = 1>(pixels)
            mean = ReduceMean<axes = [1, 2], keepdims = 0>(levels)
            picked = Gather<axis = 1>(mean, channels)
            chances = Div(picked, full)
        }}""")
    path = model_path(Settings(home=home), name)
    path.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(model, path)
    return path


class MediaHost(http.server.ThreadingHTTPServer):
    """`replies` maps a path to (status, headers, body), a list of them in turn, or a function."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies, self.hits = {}, Counter()
        self.url = f"https://127.0.0.1:{self.server_port}"

    def handle_error(self, *_):
        """The client hangs up on purpose."""


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.hits[self.path] += 1
        reply = self.server.replies.get(self.path, (404, {}, b""))
        if isinstance(reply, list):
            reply = reply[min(self.server.hits[self.path], len(reply)) - 1]
        status, headers, body = reply() if callable(reply) else reply
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        for piece in [body] if isinstance(body, bytes) else body:
            self.wfile.write(piece)

    def log_message(self, *_):
        pass


@contextmanager
def media_host(authority_file):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", "localhost").configure_cert(context)
    authority.cert_pem.write_to_path(authority_file)
    with MediaHost() as host:
        host.socket = context.wrap_socket(host.socket, server_side=True)
        threading.Thread(target=host.serve_forever, args=[0.02], daemon=True).start()
        yield host
        host.shutdown()
