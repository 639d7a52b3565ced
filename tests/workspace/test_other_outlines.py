"""Each line that ends in `@name` must lie in the definition of that qualified name."""

import re
import textwrap

import pytest

from tracewhy.workspace import Project

SAMPLES = {
    "a.js": """
        const LIMIT = 3; // @LIMIT
        class Cart extends Base {
          #price() { return 1; } // @Cart.#price
          onClick = () => go(); // @Cart.onClick
          *[Symbol.iterator]() {} // @Cart.iterator
        }
        Cart.prototype.total = function total() { // @Cart.total
          return items.map((item) => item.price); // @Cart.total.<anonymous>
        };
        exports.load = async () => {}; // @load
        module.exports = {
          save() {}, // @save
        };
        const api = {
          "get": function () {}, // @api.get
        };
        export default function () {} // @default
    """,
    "flow.js": """
        /* @flow */
        export function parse(text: string, options?: {strict: boolean}): Array<Row> {
          return rows; // @parse
        }
    """,
    "a.ts": """
        namespace Tax {
          export abstract class Table<T> {
            @memo() // @Tax.Table.rate
            rate(code: string): number { return 1; }
          }
        }
    """,
    "a.tsx": """
        export const Badge = ({ n }: Props) => (
          <b>{n}</b> // @Badge
        );
    """,
    "A.java": """
        record Row(int n) {
            static final int MAX = 3; // @Row.MAX
            Row { check(n); } // @Row.Row
            @Override // @Row.toString
            public String toString() {
                run(() -> 1); // @Row.toString.<anonymous>
            }
        }
    """,
    "a.go": """
        package a
        var limit = 3 // @limit
        func (s *Set[T]) Add(v T) { // @Set.Add
            go func() { s.n++ }() // @Set.Add.<anonymous>
        }
    """,
    "a.rs": """
        impl<T> fmt::Display for shelf::Bin<T> {
            #[inline] // @Bin.fmt
            fn fmt(&self) {
                let f = |n| n + 1; // @Bin.fmt.<anonymous>
            }
        }
    """,
    "a.kt": """
        data class Route(val stops: List<String>) {
            private fun <T> List<T>.second(): T =
                this[1] // @Route.second
        }
    """,
    "a.scala": """
        object Tally {
          override def kg(name: String): Int =
            weights(name) // @Tally.kg
        }
    """,
    "a.cs": """
        public sealed class Gate
        {
            public int Size() => 3; // @Gate.Size
            public async Task<int> Open<T>(T key)
            {
                foreach (var door in doors)
                    await Check(door, // @Gate.Open
                        key);
            }
        }
    """,
    "a.cpp": """
        static struct bin *
        find(int id)
        {
        #ifdef DEBUG
            Logger log(id,
                3); // @find
        #endif
        }
        int Shelf::take(int n) const {
            return n; // @Shelf.take
        }
    """,
    "a.rb": """
        module Depot
          def self.valid?(row)
            check(row)
          rescue KeyError
            false # @Depot.valid?
          end
        end
    """,
    "a.php": """
        final class Truck {
            public static function load($kg)
            {
                return $kg; // @Truck.load
            }
        }
    """,
    "a.pl": "sub take {\n    die; # @take\n}\ntake(); # @<module>",
    "a.lua": "function Lift:raise()\n  error() -- @Lift.raise\nend\nM.drop = function()\n  x() -- @M.drop\nend",
    "a.R": "mean_kg <- function(x) {\n  stop() # @mean_kg\n}",
    "a.jl": "function plan!(x)\n    error() # @plan!\nend\nhalf(x) = x / 2 # @half",
    "a.hs": "claim :: Int -> Int\nclaim 0 = 1\nclaim n = error n -- @claim\n\nmain = claim 1 -- @main",
    "a.pyx": "cdef class Index:\n    cpdef object get_loc(self, key):\n        raise KeyError # @Index.get_loc",
}


@pytest.mark.parametrize("name", SAMPLES)
def test_lines_lie_in_their_definitions(project, name):
    text = textwrap.dedent(SAMPLES[name]).strip()
    outline = Project(project(f"--- {name}\n{text}\n"), cache=False).snapshot().outline(name)
    marks = {n: mark[1] for n, line in enumerate(text.split("\n"), 1) if (mark := re.search(r" @(\S+)$", line))}
    assert marks
    assert {number: outline.at(number).qualified_name for number in marks} == marks
