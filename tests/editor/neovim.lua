-- Uses the documented set-up as a person would, and prints what was seen for neovim.test.ts to judge.

local function await(what, condition)
  assert(vim.wait(30000, condition, 20), "gave up waiting for " .. what)
end

local function file()
  return vim.fs.basename(vim.api.nvim_buf_get_name(0))
end

local function attached()
  return vim.lsp.get_clients({ name = "tracewhy", bufnr = 0 })[1]
end

local function choose(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find(title) end })
end

local function first_suspect()
  return vim.iter(vim.diagnostic.get(0)):find(function(mark) return mark.message:find("^Suspect 1 ") end)
end

vim.cmd.edit("crash.log")
await("the server", attached)
vim.cmd("%Tracewhy")
await("the jump", function() return file() ~= "crash.log" and attached() and first_suspect() end)

local client = attached()
local here = vim.lsp.util.make_position_params(0, client.offset_encoding)
local seen = {
  file = file(),
  line = vim.fn.line("."),
  messages = vim.tbl_map(function(mark) return mark.message end, vim.diagnostic.get(0)),
  hover = client:request_sync("textDocument/hover", here, 10000).result.contents.value,
  lens = client:request_sync("textDocument/codeLens", here, 10000).result[1].command.title,
}

vim.api.nvim_buf_set_lines(0, 0, 0, false, { "", "" })
seen.movedTo = client:request_sync("textDocument/codeLens", here, 10000).result[1].range.start.line + 1

vim.cmd("hide edit crash.log")
choose("next suspect")
await("the next suspect", function()
  local marks = vim.diagnostic.get(0, { lnum = vim.fn.line(".") - 1 })
  return attached() and marks[1] and marks[1].message:find("^Suspect ")
end)

choose("clear")
vim.wait(10000, function() return #vim.diagnostic.get() == 0 end)
seen.left = #vim.diagnostic.get()

io.stdout:write(vim.json.encode(seen))
