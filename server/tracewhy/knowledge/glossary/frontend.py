"""Errors of the DOM, of React and of the libraries around it."""

GLOSSES = {
    r"Too many re-renders":
        "State is set during rendering, which starts another render. Usually a handler is called and not passed: "
        "write `onClick={() => setOpen(true)}`.",
    r"Maximum update depth exceeded":
        "Each render triggers an update that causes the next. Usually an effect sets state and has no dependency "
        "list, or depends on an object or function that is made anew on every render.",
    r"Rendered (?:more|fewer) hooks than":
        "React tells hooks apart by the order of their calls, and that changed between renders. Call them all before "
        "any early `return`, and outside conditions and loops.",
    r"(?:Invalid hook call|Cannot read properties of null \(reading 'use(?:State|Effect|Context|Ref|Memo|"
    r"Reducer|Callback)'\))":
        "A hook ran while React was not rendering a component. Call hooks only at the top of a component that is used "
        "as `<Name />`; if that holds, `npm ls react` may show two copies of React.",
    r"Element type is invalid: .{0,120}got: undefined":
        "A component used in JSX is `undefined`. Usually a default export is imported with braces, or the package has "
        "no export of that name.",
    r"Element type is invalid: .{0,120}got: (?:object|<)":
        "An object is used as a component, usually a whole module or an element that is rendered already. Import the "
        "component itself, and insert an element as `{...}` and not as a tag.",
    r"not valid as a React child \(found: \[object Date":
        "React does not turn a `Date` into text. Format it first, as with `toLocaleDateString()`.",
    r"Objects are not valid as a React child \(found: object":
        "JSX was given a whole object to display. Render its fields one by one; if it is the props, the component's "
        "parameter lacks its destructuring braces.",
    r"TypeError: destroy is not a function":
        "React calls what an effect returns as its cleanup, and this one usually returned a promise by being `async`. "
        "Define the async function inside the effect, and call it there.",
    r"Cannot destructure property 'basename' of .{0,60}useContext":
        "A `Link` or another part of React Router is rendered outside a router. Put the router above it; in a test, "
        "wrap it in `MemoryRouter`.",
    r"Cannot destructure property '\w+' of '.{0,60}useContext":
        "The context gave no value, usually because no provider is above this component. Wrap it in one, in tests "
        "too; a component cannot read a provider that it renders itself.",
    r"may be used only in the context of a <Router>":
        "The component is not below a router, and the one that renders the router does not count. Move the router up; "
        "in a test, wrap it in `MemoryRouter`.",
    r"must be used within a data router":
        "This hook needs a router from `createBrowserRouter`, rendered by `RouterProvider`; `<BrowserRouter>` is not "
        "one. In a test, use `createMemoryRouter`.",
    r"You cannot render a <Router> inside another":
        "Two components each bring a router, often the app and the entry file or test around it. Keep the outer one, "
        "and use only `<Routes>` below it.",
    r"useHistory\)? is not a function":
        "React Router 6 replaced `useHistory` with `useNavigate`. `history.push(path)` becomes `navigate(path)`.",
    r"(?:No QueryClient set|could not find react-redux context value)":
        "The hook looks for its provider above the component, so one rendered by the same component does not count. "
        "Wrap the root of the app, and what each test renders.",
    r"is a void element tag":
        "Elements such as `input`, `img` and `br` cannot contain anything. Close the tag with `/>`, and check that "
        "spread props bring no `children`.",
    r"Target container is not a DOM element":
        "The lookup of React's root element usually gave `null`. Check its id in the HTML, run the script after it "
        "exists, and keep the entry file out of tests.",
    r"An immer producer returned a new value":
        "A reducer changed the state and also returned something, usually as an arrow function without braces. Put "
        "braces around its body.",
    r"Actions must be plain objects":
        "`dispatch` got something that no middleware handles. Call the action creator, as `dispatch(save())`; "
        "dispatching a function needs the thunk middleware.",
    r"there was no active Pinia":
        "A store was used before Pinia was installed, usually at the top of a module. Call it inside `setup` or a "
        "function; in a test, run `setActivePinia(createPinia())`.",
    r"Cannot read properties of null \(reading '(?:addEventListener|classList|appendChild|innerHTML|getContext|"
    r"focus)'\)":
        "The element was not there when it was looked up. Usually the code runs before it is rendered, so use `defer` "
        "or an effect; otherwise the selector or ref matches nothing.",
    r"(?:querySelectorAll|getElementsBy\w+)\(\.\.\.\)\.addEventListener is not":
        "This lookup returns a collection of elements, not one. Loop over it, or use `querySelector` for the first.",
    r"The node to be removed is not a child":
        "The node was moved or removed already. Under a framework, something else usually changed its elements, such "
        "as direct DOM code or the browser's translation.",
    r"parameter 1 is not of type 'Node'":
        "This method needs a DOM node, not a string, a list or `null`. Use `append` for text, and "
        "`insertAdjacentHTML` for markup.",
    r"ReferenceError: (?P<name>window|document|localStorage|sessionStorage) is not defined":
        "`{name}` belongs to a browser page, and this code runs elsewhere. In tests, choose the `jsdom` environment; "
        "with server rendering, use it only in an effect or a handler.",
    r"(?P<name>matchMedia|ResizeObserver|IntersectionObserver|scrollIntoView) is not (?:a function|defined)":
        "Browsers provide `{name}`, but Node and jsdom do not. If this is a test, define a stub for it in the setup "
        "file.",
}  # fmt: skip
