-- Edits a file as a user would, with the set-up that docs/reference/editors.md gives, and prints what Neovim shows.
local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 10), "gave up waiting for " .. what)
end
local function go_to(text)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search(text) > 0, "no " .. text)
end
local seen = {}

dofile("set-up.lua")
vim.cmd.edit("main.c")
wait_for("an error", function() return #vim.diagnostic.get(0) > 0 end)
local fault = vim.diagnostic.get(0)[1]
seen.underlined = vim.api.nvim_buf_get_text(0, fault.lnum, fault.col, fault.end_lnum, fault.end_col, {})[1]

go_to("aera")
vim.cmd("normal! ciwarea")
wait_for("the error to go", function() return #vim.diagnostic.get(0) == 0 end)

vim.lsp.buf.rename("surface")
wait_for("the rename", function() return vim.fn.search("surface", "n") > 0 end)
vim.cmd.wall()

go_to("surface")
vim.lsp.buf.hover()
wait_for("the hover", function() return #vim.api.nvim_list_wins() > 1 end)
seen.hover = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.api.nvim_list_wins()[2]), 0, -1, false), "\n")

vim.lsp.buf.definition()
wait_for("the jump", function() return vim.fn.expand("%:t") ~= "main.c" end)
seen.definition = vim.fn.expand("%:t") .. " " .. vim.fn.expand("<cword>")

io.stdout:write(vim.json.encode(seen))
vim.cmd("qall!")
