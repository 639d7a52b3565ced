"""Redux Toolkit and React Redux."""

from tracewhy.knowledge.libraries.node import ARGUMENTS, ASSERTION, CODE, IN_BLOCK, TESTS, TYPE, WRONG_VALUE, without
from tracewhy.knowledge.meanings import At, Given, Meaning, Scope, Unless

_FROZEN = r"Cannot assign to read only property|object is not extensible|Cannot delete property '\d"
_MUTATED = r"A state mutation was detected between dispatches"
_IN_PLACE = r"\.(?P<method>sort|reverse|push|splice|unshift|shift|pop)\("
_REDUCER = r"\(\s*state\b[^()]{0,120}(?:\([^()]{0,60}\))?\)\s*(?:=>\s*)?"
_NOT_COPIED = r"(?<![\w.\])])(?P<at>(?P<list>[\w.]+))"
_CHANGED = "`{method}` at {place} changes `{list}` in place, but what comes from the store must not be mutated."
_COPY = "Work on a copy, as with `[...{list}]`, or make the change in a reducer."

LANGUAGE = "javascript"
PACKAGES = ("redux", "reduxjs", "@reduxjs/toolkit")
MEANINGS = (
    Meaning(
        "frozen_state_changed", _FROZEN,
        (At(Scope.FAILING, _NOT_COPIED + _IN_PLACE), Given(CODE, r"\bcreate(?:Slice|Reducer|Api)\(")),
        "`{method}` mutates the store's state", _CHANGED, _COPY, write="[...{list}]",
    ),
    Meaning(
        "state_reordered", _MUTATED,
        (At(Scope.REACHED, _NOT_COPIED + r"\.(?P<method>sort|reverse)\("),
         Unless(Scope.SAME_FUNCTION, r"\b{list}" + TYPE + r"\s*=\s*(?:\[|.{0,80}\.(?:map|filter|slice|values)\()")),
        "`{method}` mutates the store's state", _CHANGED, _COPY, write="[...{list}]",
    ),
    Meaning(
        "reducer_changes_and_returns", r"returned a new value \*and\* modified its draft",
        (At(CODE, _REDUCER + r"(?:\{[^{}]{0,300}?\breturn\s+)?\(?(?P<at>state(?:\.\w+){0,4}"
            r"(?:\.(?:push|splice|unshift)\(| [-+]?= |\+\+|--))"),),
        "the reducer both changes the state and returns a value",
        "The reducer at {place} changes the draft and returns the result of that expression. Immer allows only one of "
        "the two.",
        "Put the reducer's body in braces, with no `return`.",
    ),
    Meaning(
        "draft_reassigned", WRONG_VALUE,
        (At(CODE, _REDUCER + r"\{" + IN_BLOCK + r"(?<![.\w])(?<!const )(?<!let )(?P<at>state\s*=)(?![=>])"
            r"(?=" + without(r"\breturn\b") + ")"),
         Given(Scope.SAME_FILE, r"\bcreate(?:Slice|Reducer)\b")),
        "assigning to `state` changes nothing",
        "{place} only points the parameter `state` at another value, so the store keeps the old state.",
        "Return the new value from the reducer.", write="return",
    ),
    Meaning(
        "creator_not_called", WRONG_VALUE,
        (At(Scope.REACHED, r"\bdispatch\(\s*(?P<at>(?P<creator>[\w.]+))\s*\)"),
         Given(CODE, r"\b{creator:last}\b[\w\s,]{0,300}\}\s*=\s*\w+\.actions|\b{creator:last}\s*=\s*create"
               r"(?:Action|Async)",
               "source", "makes it an action creator")),
        "`{creator}` is dispatched without being called",
        "`{creator}` ({source}) makes an action when it is called. {place} dispatches the function itself, so no "
        "reducer sees that action.",
        "Write `dispatch({creator}())`.", write="{creator}()",
    ),
    Meaning(
        "action_not_dispatched", ASSERTION,
        (At(Scope.REACHED, r"(?:^[ \t]*|\bon[A-Z]\w+=\{\(\w*\) => )(?P<at>(?P<call>(?P<creator>\w+)\(" + ARGUMENTS
            + r"\)))(?=;|\})"),
         Given(Scope.SAME_FILE, r"^import\s*\{[^}]{0,300}\b{creator}\b|\.actions;"),
         Unless(Scope.SAME_FILE, r"\bconnect\(|bindActionCreators|\bconst {creator}\b"),
         Given(CODE, r"\b{creator}\b[\w\s,]{0,300}\}\s*=\s*\w+\.actions|\b{creator}\s*=\s*create(?:Action|Async)",
               "source", "makes it an action creator")),
        "the action from `{creator}` is never dispatched",
        "`{creator}` ({source}) only makes an action, and {place} does not pass it to `dispatch`, so the store does "
        "not change.",
        "Write `dispatch({call})`.",
    ),
    Meaning(
        "selector_key_unknown", r"properties of undefined|Cannot destructure",
        (At(Scope.PATH, r"\(?\bstate(?:: \w+)?\)?\s*=>\s*state\.(?P<at>(?P<key>\w+))"),
         Given(CODE, r"\b(?:reducer:\s*|combineReducers\(\s*)\{\s*(?P<known>\w+)[:,\s]"
               + without(r"\b{key}\s*[:,}]|\.\.\."),
               "store", "lists the slices"),
         Unless(CODE, r"\b(?:reducer:\s*|combineReducers\(\s*)\{[^}]{0,600}\b{key}\s*[:,}]|reducerPath:\s*.{key}\b")),
        "the store has no slice `{key}`",
        "The state's keys are those of the reducer object at {store}, such as `{known}`. It has no `{key}`, so "
        "`state.{key}` at {place} is `undefined`.",
        "Use the same key in the selector and in the store.", is_settled=False,
    ),
    Meaning(
        "slice_for_reducer", r"Store does not have a valid reducer|" + WRONG_VALUE,
        (Given(CODE, r"\b(?P<slice>\w+)\s*=\s*createSlice\b", "source", "makes the slice"),
         At(CODE, r"\breducer:\s*\{[^{}]{0,600}?:\s*(?P<at>{slice})\s*[,}]|^export default (?={slice};?$)"),
         Unless(CODE, r"\b{slice}\.reducer\b|\bimport (?!{slice}\b)\w+ from .*\b{slice}\b[\s\S]*\.reducer\b"
                r"|\bimport {slice} from")),
        "the slice is used in place of its reducer",
        "`{slice}` ({source}) is an object, and the store needs the function in its `reducer`. {place} hands on the "
        "object, so the state has nothing for it.",
        "Write `{slice}.reducer`.",
    ),
    Meaning(
        "action_taken_for_payload", WRONG_VALUE,
        (At(CODE, r"\(\s*state,\s*action\)\s*(?:=>\s*)?\{[^{}]{0,300}?(?:[-+=] |\.push\()"
            r"(?P<at>action)(?=[;)]|\.(?!payload|type|meta|error)\w)"),
         Given(Scope.SAME_FILE, r"\bcreateSlice\b"), Unless(Scope.SAME_FILE, r"\bextraReducers\b|\bswitch\b")),
        "the value is in `action.payload`",
        "A slice's action creator puts its argument in `payload`, but {place} takes the action itself for that value.",
        "Write `action.payload`.", write="action.payload",
    ),
    Meaning(
        "provider_missing", r"could not find react-redux context value",
        (At(TESTS + " main.[jt]sx index.[jt]sx", r"\brender(?:Hook)?\("),
         Unless(Scope.SAME_FILE, r"<Provider\b|\bwrapper\b")),
        "there is no Redux `<Provider>`",
        "`useSelector` and `useDispatch` take the store from a `<Provider>`, and {place} renders without one.",
        "Wrap what is rendered in a `<Provider>`, and give that the `store`.",
    ),
)  # fmt: skip
