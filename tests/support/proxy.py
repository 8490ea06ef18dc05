"""An HTTPS proxy that gives every request to one of our own servers, and contacts nobody."""

import contextlib
import socketserver
import ssl
import threading

import trustme


@contextlib.contextmanager
def proxy(server, folder):
    """Yields the variables that send a client through it."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "authority.pem")

    class Tunnel(socketserver.StreamRequestHandler):
        def handle(self):
            host = self.rfile.readline().split()[1].decode().rpartition(":")[0]
            while self.rfile.readline().strip():
                pass
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            authority.issue_cert(host).configure_cert(context)
            with context.wrap_socket(self.request, server_side=True) as secure:
                server.http.finish_request(secure, self.client_address)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as tunnel:
        threading.Thread(target=tunnel.serve_forever, args=(0.02,), daemon=True).start()
        address = f"http://127.0.0.1:{tunnel.server_address[1]}"
        try:
            yield {
                **dict.fromkeys(["HTTPS_PROXY", "https_proxy"], address),
                **dict.fromkeys(["NO_PROXY", "no_proxy"], "127.0.0.1"),
                "SSL_CERT_FILE": str(folder / "authority.pem"),
            }
        finally:
            tunnel.shutdown()
