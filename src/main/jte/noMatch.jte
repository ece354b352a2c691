@param String clear
@template.state(kind = "no-match", title = "Nothing matches", content = @`
  <p>There may be others outside this filter or on an earlier page. <a href="${clear}">Show all</a></p>
`)
