"""Errors of sockets, HTTP clients, tokens and cloud services, in Python and in Node."""

GLOSSES = {
    r"(?:\] [Aa]ddress already in use|listen EADDRINUSE)":
        "Something is already listening on this port, usually an earlier run of the same server. Stop it (`lsof -i "
        ":PORT` names it), or use another port.",
    r"(?:\] Connection refused|connect ECONNREFUSED)":
        "Nothing accepts connections at that host and port: usually the service is not running yet, or listens "
        "elsewhere. Inside a container, `localhost` is the container itself.",
    r"(?:Name or service not known|nodename nor servname provided|getaddrinfo (?:ENOTFOUND|failed))":
        "The host name could not be resolved, so no connection was tried. It has to be a bare name, without scheme or "
        "port, and a Compose service's name resolves only inside its network.",
    r"BrokenPipeError":
        "The other end closed the pipe or socket while this process was still writing. Usually the reader just left, "
        "as `head` or a disconnecting client does; if it crashed, its own error is the cause.",
    r"(?:Remote end closed connection without response|Error: socket hang up)":
        "The connection was made, and then closed before any answer came. Usually the server crashed, timed out or "
        "dropped an idle connection, so its log has the reason.",
    r"Read timed out\. \(read timeout":
        "The server accepted the connection, then sent nothing for as long as `timeout` allows. It may still carry "
        "the request out, so retry only what is safe to repeat.",
    r"WRONG_VERSION_NUMBER":
        "TLS was spoken to a port that answered without it. Usually the URL of the server or proxy says `https://` "
        "where it serves `http://`, or a mail port expects `starttls`.",
    r"CERTIFICATE_VERIFY_FAILED.{0,40}(?:self.signed|unable to get local issuer)":
        "The server's certificate does not lead to an authority that this Python trusts, as with a private one or a "
        "company proxy. Add that authority through `SSL_CERT_FILE` or `REQUESTS_CA_BUNDLE`.",
    r"Invalid URL 'None\b":
        "The URL was built from a value that is `None`, usually a base address from an environment variable that is "
        "not set.",
    r"(?:No connection adapters were found for|Request URL is missing an 'http://')":
        "The client picks its transport by how the URL starts, and this does not start with `http://` or `https://`. "
        "Check for a missing base address, or a stray quote or space.",
    r"415 Client Error":
        "The server rejects the format of the request's body. Usually it wants JSON: pass the data as `json=`, which "
        "also sets `Content-Type`, and not as `data=`.",
    r"429 Client Error":
        "The server is limiting how often this client may call. Wait as long as its `Retry-After` header says, and "
        "retry with growing pauses.",
    r"Redirect response '30\d":
        "httpx does not follow redirects unless asked, and `raise_for_status` counts one as a failure. Pass "
        "`follow_redirects=True`, or use the final URL, which often differs by a trailing slash.",
    r"(?:Cannot send a request, as the client has been closed|RuntimeError: Session is closed)":
        "The client is used after it was closed, usually by the end of its `with` block. Finish every request inside "
        "the block, or keep one client open for the life of the program.",
    r"Attempted to access streaming response content":
        "A streamed response holds only headers until its body is read. Call `response.read()`, or `await "
        "response.aread()`, before `.text` or `.json()`.",
    r"'Response' object is not subscriptable":
        'This is the response, not the data in its body. Parse that first, as in `response.json()["key"]`.',
    r"'ClientResponse' object has no attribute 'status_code'":
        "aiohttp calls it `status`; `status_code` is the name in requests and httpx.",
    r"Attempt to decode JSON with unexpected mimetype":
        "aiohttp parses only responses labelled as JSON, and this one is not, often because it is an error page. "
        "Check the status; if the body is JSON anyway, use `json(content_type=None)`.",
    r"(?:DecodeError: Not enough segments|JsonWebTokenError: jwt malformed)":
        "A JWT is three parts joined by dots, and this text is not. Usually the client sent a placeholder such as "
        "`undefined`, or the wrong part of the `Authorization` header was taken.",
    r"(?:InvalidSignatureError|JsonWebTokenError: invalid signature)":
        "The token was signed with another key than the one that checks it, or was altered since. Usually the two "
        "sides read different secrets, or the secret is generated anew at each start.",
    r"(?:ExpiredSignatureError|TokenExpiredError: jwt expired)":
        "The token's `exp` time has passed, which every such token does: catch this and have the client renew it. If "
        "a new token fails too, check that `exp` is in seconds and in UTC.",
    r"InvalidSubjectError: Subject must be a string":
        "From version 2.10 PyJWT checks the type of the `sub` claim. Write it as `str(user_id)` when the token is "
        "created.",
    r"ValueError: Invalid salt":
        "bcrypt reads the salt from the stored hash, and this value is not a bcrypt hash. Usually it is a plain "
        "password, a swapped argument, or a hash saved with `str(...)` and not `.decode()`.",
    r"NoCredentialsError":
        "boto3 found no credentials in the environment, in `~/.aws` or from a role, so nothing was sent. Set "
        "`AWS_PROFILE` or the key variables for this process; containers do not inherit them.",
    r"NoRegionError":
        "boto3 has no default region. Pass `region_name=`, or set `AWS_DEFAULT_REGION`.",
    r"Float types are not supported\. Use Decimal":
        "DynamoDB stores exact decimals, so boto3 refuses floats at any depth of an item. Convert with "
        "`Decimal(str(x))`, or parse JSON with `parse_float=Decimal`.",
}  # fmt: skip
