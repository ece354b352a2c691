# shellcheck shell=bash
# A private SMTP server in DIR that keeps what it is sent: Mailpit, which shows it on a web page,
# or, as Debian has no Mailpit, aiosmtpd, which writes a file for each mail.

find_mail() {
  if is_installed "$WARREN_TOOLS/mailpit"; then PATH=$PATH:$WARREN_TOOLS/mailpit/bin; fi
  have mailpit || is_installed "$WARREN_TOOLS/aiosmtpd"
}

mail_programs() {
  find_mail && return
  from_conda "$WARREN_TOOLS/mailpit" mailpit || from_brew mailpit ||
    from_debs "$WARREN_TOOLS/aiosmtpd" python3-aiosmtpd || true
  find_mail || cannot_get Mailpit
}

mail_launch() {
  local smtp http inbox prefix=$WARREN_TOOLS/aiosmtpd python=/usr/bin/python3
  smtp=$(saved_port "$DIR/smtp.port")
  if have mailpit; then
    http=$(saved_port "$DIR/http.port")
    inbox=http://127.0.0.1:$http/
    spawn "$DIR/pid" "$DIR/log" env -i "$(command -v mailpit)" --smtp "127.0.0.1:$smtp" --listen "127.0.0.1:$http" \
      --database "$DIR/mail.db" --max 0 --disable-version-check --smtp-disable-rdns
  else
    rm -f "$DIR/http.port"
    inbox=file://$DIR/maildir/new/
    [ -x "$python" ] || python=$prefix/usr/bin/python3
    use_deb_libraries "$prefix"
    spawn "$DIR/pid" "$DIR/log" env PYTHONPATH="$prefix/usr/lib/python3/dist-packages" "$python" -m aiosmtpd \
      --nosetuid --smtputf8 --listen "127.0.0.1:$smtp" --class aiosmtpd.handlers.Mailbox "$DIR/maildir"
  fi
  write_private "$DIR/env" <<EOF
WARREN_SMTP_HOST=127.0.0.1
WARREN_SMTP_PORT=$smtp
WARREN_SMTP_TLS=none
MAIL_INBOX_URL=$inbox
EOF
}

mail_is_ready() {
  local file
  for file in "$DIR"/*.port; do is_listening "$(cat "$file")" || return 1; done
}

mail_stop() { stop_process "$DIR/pid"; }
