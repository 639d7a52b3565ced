"""Errors of asyncio, threads, processes and task queues."""

GLOSSES = {
    r"(?:'coroutine' object (?:has no attribute|is not (?:subscriptable|iterable))|"
    r"Object of type coroutine is not JSON)":
        "Calling an `async def` function gives a coroutine, not its result: an `await` is missing. To use the result "
        "in the same expression, write `(await f()).name`.",
    r"'coroutine' object does not support the asynchronous context":
        "`async with` was given a coroutine, which has to be awaited to give its result. Write `async with await "
        "f()`, or decorate a function that yields with `@asynccontextmanager`.",
    r"(?:object (?:Magic)?Mock can't be used in 'await'|'(?:Magic)?Mock' object can't be awaited)":
        "An ordinary mock stands in for an async function, and its result cannot be awaited. Use `AsyncMock`, or "
        "`autospec=True` when patching.",
    r"(?:can't be used in 'await' expression|' object can't be awaited)":
        "`await` was applied to a finished value, usually the result of a function that is not `async`. Drop the "
        "`await`, or call the async variant of the function or client.",
    r"'async_generator' object is not iterable":
        "An `async def` function that yields is read with `async for`. To collect its items, write `[x async for x in "
        "f()]`.",
    r"'async for' requires an object with __aiter__ method, got (?:list|tuple|coroutine)":
        "`async for` is only for sources that wait between items. Use a plain `for` over a collection, and `for x in "
        "await f()` over what an async function returns.",
    r"(?:asyncio\.run\(\) cannot be called from a running event loop|This event loop is already running)":
        "A thread runs one event loop at a time, and this code is already inside one, as in an async handler or a "
        "notebook. Use `await` on the coroutine instead of starting the loop again.",
    r"RuntimeError: no running event loop":
        "Something that needs a running loop, such as `create_task`, was called from synchronous code. Move it into "
        "an `async def` function and start that with `asyncio.run`.",
    r"There is no current event loop in thread":
        "`get_event_loop` found no loop in this thread and did not create one. Start the work with `asyncio.run`; "
        "from another thread, hand it over with `run_coroutine_threadsafe`.",
    r"RuntimeError: Event loop is closed":
        "Something is still tied to a loop that has ended, usually a client or pool kept across two `asyncio.run` "
        "calls or two tests. Create and close it inside the same loop.",
    r"(?:attached to a different loop|is bound to a different event loop)":
        "An object made under one event loop is awaited under another, usually a connection or lock created at import "
        "or in a wider fixture. Create it inside the loop that uses it.",
    r"cannot reuse already awaited coroutine":
        "A coroutine object runs only once. Call the function again for each run, or wrap it with "
        "`asyncio.create_task`, whose result can be awaited many times.",
    r"a coroutine was expected, got <(?:function|bound method)":
        "The function itself was passed, and only calling it makes a coroutine. Write `asyncio.run(main())`, with the "
        "inner parentheses.",
    r"Passing coroutines is forbidden":
        "Since Python 3.11 `asyncio.wait` takes only tasks. Wrap each coroutine with `asyncio.create_task`, or use "
        "`asyncio.gather`.",
    r"unhandled errors in a TaskGroup":
        "This is only a wrapper: a task in the group failed and the others were cancelled. The real error is the "
        "sub-exception, which is caught with `except*`.",
    r"asyncio\.(?:exceptions\.)?CancelledError":
        "The task was stopped from outside, by `cancel()`, a timeout or a shutdown. The trace shows where it was "
        "waiting, not what cancelled it.",
    r"threads can only be started once":
        "A `Thread` object is spent once it has been started, even after it ends. Create a new one for each run, or "
        "submit the work to a `ThreadPoolExecutor`.",
    r"Can't (?:pickle|get) (?:local object|<function <lambda>)":
        "Pickle, which also carries work to other processes, stores functions and classes by their importable name. "
        "Define this one at the top of a module, and bind arguments with `functools.partial`.",
    r"(?:cannot|can't) pickle '?_thread\.\w+":
        "The object being pickled, deep-copied or sent to another process holds a lock or thread state, usually "
        "inside a client or connection. Pass plain data, and create that object where it is used.",
    r"'function' object has no attribute '(?P<name>delay|apply_async)'":
        "`{name}` exists only on Celery tasks, and this is a plain function. Decorate it with `@shared_task` or "
        "`@app.task`, as the outermost decorator.",
    r"RetryError\[<Future at \w+ state=finished raised (?P<name>\w+)":
        "Tenacity gave up after its last attempt, which raised `{name}`. Pass `reraise=True` to `@retry` to get that "
        "error in place of this wrapper.",
}  # fmt: skip
