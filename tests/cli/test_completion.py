"""Completions and the man page, in the real bash, zsh and man, held against --help."""

import os
import pty
import re
import select
import subprocess

import pytest

from support import TPU_INFO, require_isolation

# Tab is typed for real; Ctrl-T then prints the line that it left.
SHELLS = {
    "bash": (
        ["bash", "--norc", "-i"],
        """source "$SCRIPT"; bind -x '"\\C-t": echo "<<$READLINE_LINE>>"'""",
    ),
    "zsh": (
        ["zsh", "-f", "-i"],
        "fpath=(${SCRIPT:h} $fpath); autoload compinit; compinit -uD; bindkey -e; "
        'show() { echo "<<$BUFFER>>" }; zle -N show; bindkey "^T" show',
    ),
}
SHELLS["zsh, sourced"] = (
    SHELLS["zsh"][0],
    SHELLS["zsh"][1].replace("fpath=(${SCRIPT:h} $fpath); ", "") + '; source "$SCRIPT"',
)
COMPLETED = {
    "tpu-info doc": "tpu-info doctor",
    "tpuresolve topo": "tpuresolve topology",
    "tpu-info --stre": "tpu-info --streaming",
    "tpu-info --metric hbm_us": "tpu-info --metric hbm_usage",
    "tpu-info --zone env --json doc": "tpu-info --zone env --json doctor",
    "tpu-info --tpu grpc://host:8470 doc": "tpu-info --tpu grpc://host:8470 doctor",
    "tpu-info topology v4-8 --sv": "tpu-info topology v4-8 --svg",
    "tpu-info Topology --js": "tpu-info Topology --json",
    "tpu-info topology --stre": "tpu-info topology --stre",
    "tpu-info env --for ja": "tpu-info env --for jax",
    "tpu-info env --for=ja": "tpu-info env --for=jax",
    "tpu-info wait --until fr": "tpu-info wait --until free",
    "tpu-info --from sav": "tpu-info --from saved.json",
    "tpu-info --zone sav": "tpu-info --zone sav",
    "tpu-info explain sav": "tpu-info explain saved.json",
    "tpu-info completion z": "tpu-info completion zsh",
}


def printed(*words, status=0):
    require_isolation()
    result = subprocess.run([TPU_INFO, *words], capture_output=True, text=True)
    assert result.returncode == status
    return result.stdout + result.stderr


def flags_in_help(*subcommand):
    options = printed(*subcommand, "--help").partition("\nOptions:\n")[2].partition("\n\n")[0]
    names = re.findall(r"(?m)^  (-\S+)", options)
    return {flag for group in names for flag in group.split(",")}


def subcommands():
    listed = printed("--help").partition("\nSubcommands:\n")[2].partition("\n\n")[0]
    names = re.findall(r"(?m)^  (\w+)", listed)
    assert "doctor" in names
    return names


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(shell, tmp_path):
    command, setup = SHELLS[shell]
    (tmp_path / "saved.json").touch()
    script = tmp_path / "_tpu-info"
    script.write_text(printed("completion", command[0]))
    env = {"PATH": "/usr/bin:/bin", "HOME": tmp_path, "TERM": "dumb", "SCRIPT": script}
    terminal, inner = pty.openpty()
    process = subprocess.Popen(
        ["setsid", "--ctty", *command],
        stdin=inner,
        stdout=inner,
        stderr=inner,
        cwd=tmp_path,
        env=env,
    )

    def reply(keys, pattern):
        os.write(terminal, keys.encode())
        seen = ""
        while not (found := re.search(pattern, seen)):
            assert select.select([terminal], [], [], 60)[0], seen
            seen += os.read(terminal, 4096).decode()
        return found[1]

    try:
        reply(f"{setup}; PS1=ready$((1+1))\n", "(ready2)")
        completed = {
            line: reply(f"\x15{line}\t\x14", r"<<(tpu.*?)>>").rstrip() for line in COMPLETED
        }
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(inner)
    assert completed == COMPLETED


def test_bash_offers_the_flags_of_the_help_and_no_others():
    script = printed("completion", "bash")

    def offered(*words):
        call = 'COMP_WORDS=(tpu-info "$@"); COMP_CWORD=$#; _tpu_info; echo "${COMPREPLY[@]}"'
        command = ["bash", "-c", script + call, "bash", *words]
        return set(subprocess.check_output(command, text=True).split())

    alone = flags_in_help()
    assert offered("-") == alone
    assert offered("") == set(subcommands())
    common = offered("completion", "-")
    assert {"--help", "--json", "--from"} < common < alone - {"--streaming"}
    for name in subcommands():
        assert offered(name, "-") == flags_in_help(name) | common
    assert "bash" in offered("run", "--", "bas")


def test_the_man_page_has_every_flag_and_draws_without_a_warning():
    result = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbu", "-rLL=200n"],
        input=printed("completion", "man"),
        capture_output=True,
        text=True,
        check=True,
    )
    assert result.stderr == ""
    options, _, rest = result.stdout.partition("\nSUBCOMMANDS\n")
    assert flags_in_help() <= set(re.findall(r"[-\w]+", options))
    sections = re.split(r"(?m)^   (\w+)$", rest)
    assert sections[1::2] == subcommands()
    for name, text in zip(sections[1::2], sections[2::2], strict=True):
        assert flags_in_help(name) - {"-h", "--help"} <= set(re.findall(r"[-\w]+", text))
    assert 'eval "$(tpu-info env --for jax)"' in rest


def test_the_shell_can_be_named_as_people_do():
    assert printed("completion", "/bin/ZSH") == printed("completion", "zsh")
    assert '"fish" is not bash, zsh or man' in printed("completion", "fish", status=2)
    assert "bash, zsh or man" in printed("completion", status=2)
