-- What a user does and sees in Neovim. Runs the script in $TAINTLINT_STEPS, which has these functions as globals.
local PATIENCE_MS = 20000

local function eventually(wanted, look)
  local function matches()
    return vim.deep_equal(look(), wanted)
  end
  if not vim.wait(PATIENCE_MS, matches, 20) then
    error(("Expected %s, but saw %s."):format(vim.inspect(wanted), vim.inspect(look())), 3)
  end
end

local function is_underlined(buffer, diagnostic)
  local start = { diagnostic.lnum, diagnostic.col }
  return vim.iter(vim.api.nvim_buf_get_extmarks(buffer, -1, start, start, { details = true })):any(function(mark)
    return vim.inspect(mark[4].hl_group):find("DiagnosticUnderline") ~= nil
  end)
end

local steps = {}

function steps.press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "mtx", false)
end

--- Waits until the file has exactly these squiggles, each as "LINE RULE".
function steps.squiggles(file, wanted)
  eventually(wanted, function()
    local buffer = vim.fn.bufadd(file)
    return vim.tbl_map(function(diagnostic)
      local state = is_underlined(buffer, diagnostic) and "" or " with no underline"
      return ("%d %s%s"):format(diagnostic.lnum + 1, diagnostic.code, state)
    end, vim.diagnostic.get(buffer))
  end)
end

--- Goes to the next squiggle, opens the menu of code actions, takes its first row, and returns all their titles.
function steps.fix()
  local rows
  vim.ui.select = function(items, _, take)
    rows = vim.tbl_map(function(item)
      return item.action.title
    end, items)
    take(items[1])
  end
  steps.press("]dgra")
  eventually("a menu", function()
    return rows and "a menu"
  end)
  return rows
end

function steps.popup(text)
  eventually(text, function()
    local window = vim.b.lsp_floating_preview
    local lines = window and vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true) or {}
    return table.concat(lines, "\n"):find(text, 1, true) and text or lines
  end)
end

steps.eventually = eventually

local succeeded, problem = pcall(function()
  setfenv(assert(loadstring(vim.env.TAINTLINT_STEPS, "=steps")), setmetatable(steps, { __index = _G }))()
  assert(vim.v.errmsg == "", vim.v.errmsg)
  vim.cmd("silent wall")
end)
if not succeeded then
  io.stderr:write(problem, "\n")
end
vim.cmd(succeeded and "qall" or "cquit")
