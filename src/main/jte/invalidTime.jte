@param PageContext context
@param dev.warren.operations.Problem problem
@param dev.warren.store.DeadLetterFilter filter
@param java.util.List<String> queues
@param String path
@template.layout(context = context, title = "Dead letters", section = "Dead letters", content = @`
@template.deadLetterSearch(context = context, filter = filter, queues = queues, path = path)
<p class="banner bad" role="alert">${problem.getMessage()} You can also say how long ago, such as <code>30m</code> or <code>2h</code>.</p>
`)
