"""The languages and frameworks that we recognise, and what each brings: generated folders and pass-through code."""

from __future__ import annotations

from typing import NamedTuple


class Framework(NamedTuple):
    """Every field but `name` and `pass_through` is a space-separated list."""

    name: str
    commands: str = ""  # a program or module on the command line
    markers: str = ""  # a file that only such a project has; `*.x` for any name
    needs: str = ""  # `ecosystem:package`, declared in one of that ecosystem's manifests
    extensions: str = ""
    generated: str = ""  # folders beside a marker; a dot folder counts anywhere
    entry_points: str = ""  # files that only start the framework
    pass_through: str = ""  # a regular expression for a line that only hands the request on


FRAMEWORKS = (
    Framework("Django", "django-admin django manage.py", "manage.py", "pypi:django", generated="staticfiles",
              entry_points="manage.py wsgi.py asgi.py", pass_through=r"(self\.)?_?get_response\(request\)"),
    Framework("Flask", "flask", ".flaskenv", "pypi:flask", generated=".webassets-cache",
              pass_through=r"(self\.)?(wsgi_)?app\(environ, \w*start_response\)"),
    Framework("FastAPI", "fastapi", "", "pypi:fastapi",
              pass_through=r"call_next\(request\)|self\.app\(scope, receive, send\)"),
    Framework("Next.js", "next", "next.config.js next.config.mjs next.config.ts", "npm:next",
              generated=".next .vercel out", pass_through=r"NextResponse\.next\(\)"),
    Framework("React", "react-scripts react-native", "", "npm:react", "jsx", generated=".expo"),
    Framework("Vue", "vue-cli-service nuxt nuxi", "vue.config.js nuxt.config.js nuxt.config.ts", "npm:vue npm:nuxt",
              "vue", generated=".nuxt .output"),
    Framework("Angular", "ng", "angular.json", "npm:@angular/core", generated=".angular out-tsc",
              pass_through=r"next(\.handle)?\(req(uest)?\)"),
    Framework("Express", "", "", "npm:express", pass_through=r"next\(\)"),
    Framework("Rails", "rails", "bin/rails config/routes.rb", "gems:rails",
              generated="tmp log vendor/bundle public/assets public/packs",
              entry_points="bin/rails config.ru config/boot.rb", pass_through=r"@app\.call\(env\)"),
    Framework("Laravel", "artisan", "artisan", "composer:laravel/framework",
              generated="storage/framework bootstrap/cache public/build",
              entry_points="artisan public/index.php", pass_through=r"\$next\(\$request\)"),
    Framework("Python", "python pytest pypy uvicorn gunicorn", "pyproject.toml setup.py requirements.txt Pipfile",
              extensions="py"),
    Framework("TypeScript", "tsx ts-node tsc", "tsconfig.json", extensions="ts tsx mts cts"),
    Framework("JavaScript", "node bun deno npm npx yarn pnpm", extensions="js mjs cjs jsx",
              generated=".turbo .svelte-kit .parcel-cache"),
    Framework("Go", "go", "go.mod", extensions="go", generated="vendor", pass_through=r"\w+\.ServeHTTP\(\w+, \w+\)"),
    Framework("Rust", "cargo rustc", "Cargo.toml", extensions="rs", generated="target"),
    Framework("Java", "java mvn mvnw", "pom.xml", extensions="java", generated="target",
              pass_through=r"\w*[cC]hain\.doFilter\(\w+, \w+\)"),
    Framework("Kotlin", "kotlin kotlinc", extensions="kt", generated=".kotlin"),
    Framework("Scala", "scala sbt scala-cli", "build.sbt", extensions="scala",
              generated="target project/target .bloop .metals .bsp .scala-build"),
    Framework(".NET", "dotnet mono", "*.csproj *.fsproj *.vbproj", extensions="cs fs vb", generated="bin obj",
              pass_through=r"_?next(\.Invoke)?\((context|httpContext)?\)"),
    Framework("Ruby", "ruby bundle rake rspec", "Gemfile", extensions="rb", generated="vendor/bundle"),
    Framework("PHP", "php phpunit", "composer.json", extensions="php", generated="vendor"),
    Framework("Haskell", "ghc runghc runhaskell cabal stack", "stack.yaml *.cabal", extensions="hs",
              generated="dist-newstyle .stack-work"),
    Framework("Julia", "julia", "Project.toml JuliaProject.toml", extensions="jl"),
    Framework("Perl", "perl prove", "Makefile.PL Build.PL cpanfile", extensions="pl pm", generated="blib local/lib"),
    Framework("Lua", "lua luajit busted", "*.rockspec", extensions="lua", generated="lua_modules .luarocks"),
    Framework("R", "Rscript R", "renv.lock *.Rproj", extensions="R r", generated="renv/library .Rproj.user"),
)  # fmt: skip
