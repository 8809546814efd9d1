#!/usr/bin/env bash
# A multilang spout or bolt, as the first argument says. It needs nothing but the shell.

receive() {
  message=
  while IFS= read -r line; do
    [[ $line == end ]] && return
    message+=$line
  done
  exit
}

send() { printf '%s\nend\n' "$1"; }

# Prints what the first group of a pattern matches in the message.
field() { [[ $message =~ $1 ]] && echo "${BASH_REMATCH[1]//\\/}"; }

tell() { send "{\"command\":\"emit\",\"stream\":\"news\",\"tuple\":[\"$1\"],\"need_task_ids\":false}"; }

spout() {
  local words=(tide bad bay) word
  while receive; do
    case $message in
      *'"command":"next"'*)
        word=${words[0]:-}
        words=("${words[@]:1}")
        [[ $word ]] && send "{\"command\":\"emit\",\"id\":\"$word\",\"tuple\":[\"$word\"],\"need_task_ids\":false}"
        ;;
      *'"command":"ack"'*) tell "ack $(field '"id":"([^"]*)"')" ;;
      *'"command":"fail"'*) tell "fail $(field '"id":"([^"]*)"')" ;;
    esac
    [[ $word ]] || sleep 0.05
    send '{"command":"sync"}'
  done
}

bolt() {
  local id word
  while receive; do
    id=$(field '"id":"([^"]*)"')
    word=$(field '"tuple":\["([^"]*)"')
    case $message in
      \[*) tell "went to $message" ;;
      *__heartbeat*) send '{"command":"sync"}' ;;
      *'["die"]'*) exit 3 ;;
      *'["bad"]'*) send "{\"command\":\"fail\",\"id\":\"$id\"}" ;;
      *)
        send "{\"command\":\"emit\",\"anchors\":[\"$id\"],\"tuple\":[\"$word!\"]}"
        send "{\"command\":\"ack\",\"id\":\"$id\"}"
        ;;
    esac
  done
}

receive
: >"$(field '"pidDir":"([^"]*)"')/$$"
send "{\"pid\":$$}"
tell "pid $$"
"$1"
