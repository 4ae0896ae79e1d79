/**
 * The tools of Claude Code, Codex, Gemini CLI, Copilot and Cursor that run commands or touch files, each with the
 * arguments that hold the command or the paths.
 */
export const HOST_TOOLS = {
  tools: {
    Bash: "command",
    Monitor: "command",
    Shell: "command",
    bash: "command",
    shell: "command",
    shell_command: "command",
    exec_command: "cmd",
    run_shell_command: "command",
    run_in_terminal: "command",
  },
  reads: {
    Read: ["file_path", "path"],
    Grep: ["path", "file_path", "glob"],
    read_file: ["file_path", "absolute_path", "filePath"],
    read_many_files: ["include", "paths"],
    grep_search: ["dir_path", "include_pattern"],
    search_file_content: ["dir_path", "include"],
    view: ["path"],
    grep: ["path", "paths", "glob"],
    rg: ["path", "paths", "glob"],
  },
  writes: {
    Write: ["file_path", "path"],
    Edit: ["file_path", "path"],
    MultiEdit: ["file_path"],
    NotebookEdit: ["notebook_path"],
    Delete: ["file_path", "path"],
    write_file: ["file_path"],
    replace: ["file_path"],
    create: ["path"],
    edit: ["path"],
    str_replace_editor: ["path"],
  },
  patches: { apply_patch: ["command", "input", "patch"] },
};
