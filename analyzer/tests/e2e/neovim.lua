-- A session in Neovim on the project of shop.py. It quits with status 0 only when every step holds.
local function open(name, client)
  vim.cmd("edit " .. name)
  vim.lsp.buf_attach_client(0, client)
  return vim.api.nvim_get_current_buf()
end

local function expect(buffer, rules)
  local function shown()
    return vim.tbl_map(function(each) return each.code end, vim.diagnostic.get(buffer))
  end
  local came = vim.wait(120000, function() return vim.deep_equal(shown(), rules) end, 5)
  assert(came, "expected " .. vim.inspect(rules) .. " and got " .. vim.inspect(shown()))
end

local function ask(client, method, params)
  params.textDocument = vim.lsp.util.make_text_document_params()
  return vim.lsp.buf_request_sync(0, method, params, 120000)[client].result
end

local client = vim.lsp.start_client({ name = "keylint", cmd = { vim.env.KEYLINT, "lsp" }, root_dir = vim.fn.getcwd() })
local orders = open("orders.py", client)
local keys = open("keys.py", client)

vim.cmd("%s/:{status}//")
expect(orders, { "missing-param" })
vim.cmd("undo")
expect(orders, {})
vim.cmd("redo | write")
expect(keys, { "missing-param" })
expect(orders, { "missing-param" })

vim.cmd("buffer " .. orders)
local found = vim.diagnostic.get(orders)[1]
local position = { line = found.lnum, character = found.col }
local hover = ask(client, "textDocument/hover", { position = position })
assert(vim.startswith(hover.contents.value, "shop:{tenant_id}:orders:v1:{customer_id}\n"), hover.contents.value)

local range = { start = position, ["end"] = position }
local action = ask(client, "textDocument/codeAction", { range = range, context = { diagnostics = {} } })[1]
vim.lsp.util.apply_workspace_edit(action.edit, "utf-16")
expect(orders, { "invalid-suppression" })
vim.cmd("%s/TODO.*/one status is ever cached/")
expect(orders, {})
vim.cmd("wqall")
