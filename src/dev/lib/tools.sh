# shellcheck shell=bash
# The programs that building and testing need. Each function leaves its program ready to call.

# need PROGRAM [PACKAGE]: for a package that has the same name everywhere.
need() {
  local package=${2:-$1} prefix=$WARREN_TOOLS/${2:-$1}
  have "$1" && return
  is_installed "$prefix" || from_conda "$prefix" "$package" || from_apt "$package" || from_brew "$package" || true
  PATH=$PATH:$prefix/bin
  have "$1" || cannot_get "$1"
}

# jdk PROGRAM: prints how to call one of the JDK's programs.
jdk() { echo "${JAVA_HOME:+$JAVA_HOME/bin/}$1"; }

has_jdk() {
  local version
  version=$("$(jdk javac)" -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p')
  [ "${version:-0}" -ge 17 ]
}

need_jdk() {
  local prefix=$WARREN_TOOLS/jdk home
  has_jdk && return
  is_installed "$prefix" || from_conda "$prefix" openjdk=17 || from_apt default-jdk-headless || from_brew openjdk@17 || true
  for home in "$prefix/lib/jvm" /usr/lib/jvm/default-java {/opt/homebrew,/usr/local}/opt/openjdk@17; do
    if JAVA_HOME=$home has_jdk; then
      export JAVA_HOME=$home PATH=$home/bin:$PATH
      return
    fi
  done
  cannot_get "A JDK, 17 or newer,"
}

need_maven() {
  need_jdk
  need mvn maven
}

find_pika() {
  local python
  for python in "${WARREN_TEST_PYTHON:-python3}" /usr/bin/python3 "$WARREN_TOOLS/pika/bin/python"; do
    if "$python" -c 'import pika' 2>/dev/null; then
      WARREN_TEST_PYTHON=$(command -v "$python")
      export WARREN_TEST_PYTHON
      return
    fi
  done
  return 1
}

need_pika() {
  find_pika && return
  from_conda "$WARREN_TOOLS/pika" pika || from_apt python3-pika || true
  find_pika || cannot_get "A Python with pika"
}

has_browser() { have chromium && have chromedriver; }

# conda-forge has no Chromium.
need_browser() {
  has_browser || from_apt chromium chromium-driver || from_brew --cask chromium chromedriver || true
  has_browser || die "The browser tests need chromium and chromedriver on the PATH (Debian: chromium, chromium-driver)."
}
