openapi: 3.1.0
info:
  title: Warren
  version: 0.2.0
  description: >-
    Publish to RabbitMQ, and operate its queues and dead letters. Errors are RFC 9457 problems, whose `type` ends in a
    word that a client can test. An unknown query parameter is refused. Times are RFC 3339. Idempotency-Key and the
    Warren- headers are UTF-8, or an RFC 9651 display string such as `%"Zo%c3%ab"`. A queue's or exchange's name may be
    `-` in the path, and given as the query parameter `name`. A login may be limited to some queues and exchanges. It
    gets 403 for any other name, 404 for the id of something in another queue, and lists and counts of its own alone.
servers:
  - url: /
security:
  - basic: []
  - bearer: []
tags:
  - {name: Publish, description: For the roles admin and publisher.}
  - {name: Queues, description: 'The role viewer may read, and admin may act.'}
  - {name: Messages}
  - {name: Dead letters}
  - {name: Bulk}
  - {name: System}

paths:
  /api/queues/{queue}/messages:
    parameters:
      - {$ref: '#/components/parameters/Queue'}
    post:
      operationId: publish
      tags: [Publish]
      summary: Publish a message to a queue
      description: 'A header `Warren-Header-NAME` becomes the AMQP header NAME.'
      parameters:
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/Prefer'}
        - {$ref: '#/components/parameters/Key'}
        - {$ref: '#/components/parameters/Type'}
        - {$ref: '#/components/parameters/CorrelationId'}
        - {$ref: '#/components/parameters/Priority'}
        - {$ref: '#/components/parameters/Ttl'}
        - {$ref: '#/components/parameters/Delay'}
        - {$ref: '#/components/parameters/DeliverAt'}
        - {$ref: '#/components/parameters/Traceparent'}
      requestBody: {$ref: '#/components/requestBodies/Message'}
      responses:
        '200': {$ref: '#/components/responses/Reply'}
        '202': {$ref: '#/components/responses/Accepted'}
        '204': {$ref: '#/components/responses/NoReply'}
        '400': {$ref: '#/components/responses/Invalid'}
        '403': {$ref: '#/components/responses/Reserved'}
        '404': {$ref: '#/components/responses/NotRouted'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Failed'}
        '429': {$ref: '#/components/responses/QueueFull'}
        '503': {$ref: '#/components/responses/NotSent'}
        '504': {$ref: '#/components/responses/Unconfirmed'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: messageStatus
      tags: [Messages]
      summary: What has become of a message
      description: The role publisher may ask too.
      parameters:
        - {$ref: '#/components/parameters/MessageId'}
      responses:
        '200': {$ref: '#/components/responses/MessageStatus'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: cancelMessage
      tags: [Messages]
      summary: Cancel a scheduled message before it is due
      parameters:
        - {$ref: '#/components/parameters/MessageId'}
      responses:
        '200': {$ref: '#/components/responses/Cancellation'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotOpen'}
        default: {$ref: '#/components/responses/Problem'}
  /api/queues/{queue}/requests:
    parameters:
      - {$ref: '#/components/parameters/Queue'}
    post:
      operationId: request
      tags: [Publish]
      summary: Publish a message to a queue, and wait for its outcome
      description: 'The operation publish, with all its headers and refusals, and `Prefer: wait=60` as the default.'
      parameters:
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/Prefer'}
      requestBody: {$ref: '#/components/requestBodies/Message'}
      responses:
        '200': {$ref: '#/components/responses/Reply'}
        '202': {$ref: '#/components/responses/Accepted'}
        '204': {$ref: '#/components/responses/NoReply'}
        '422': {$ref: '#/components/responses/Failed'}
        default: {$ref: '#/components/responses/Problem'}
  /api/exchanges/{exchange}/messages:
    parameters:
      - {$ref: '#/components/parameters/Exchange'}
    post:
      operationId: publishToExchange
      tags: [Publish]
      summary: Publish a message through an exchange
      description: 'A header `Warren-Header-NAME` becomes the AMQP header NAME.'
      parameters:
        - {name: routingKey, in: query, description: Empty if left out., schema: {type: string}}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/Key'}
        - {$ref: '#/components/parameters/Type'}
        - {$ref: '#/components/parameters/CorrelationId'}
        - {$ref: '#/components/parameters/Priority'}
        - {$ref: '#/components/parameters/Ttl'}
        - {$ref: '#/components/parameters/Delay'}
        - {$ref: '#/components/parameters/DeliverAt'}
        - {$ref: '#/components/parameters/Traceparent'}
      requestBody: {$ref: '#/components/requestBodies/Message'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/Invalid'}
        '403': {$ref: '#/components/responses/Reserved'}
        '404': {$ref: '#/components/responses/NotRouted'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '429': {$ref: '#/components/responses/QueueFull'}
        '503': {$ref: '#/components/responses/NotSent'}
        '504': {$ref: '#/components/responses/Unconfirmed'}
        default: {$ref: '#/components/responses/Problem'}
  /api/queues/{queue}/batches:
    parameters:
      - {$ref: '#/components/parameters/Queue'}
    post:
      operationId: publishBatch
      tags: [Publish]
      summary: 'Publish up to 10,000 messages'
      description: '202 only if all are safe, else the worst status, with `results`.'
      parameters:
        - {name: pack, in: query, description: Send many as one AMQP message., schema: {type: boolean}}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/Key'}
        - {$ref: '#/components/parameters/Type'}
        - {$ref: '#/components/parameters/CorrelationId'}
        - {$ref: '#/components/parameters/Priority'}
        - {$ref: '#/components/parameters/Ttl'}
        - {$ref: '#/components/parameters/Delay'}
        - {$ref: '#/components/parameters/DeliverAt'}
        - {$ref: '#/components/parameters/Traceparent'}
      requestBody: {$ref: '#/components/requestBodies/Batch'}
      responses:
        '202': {$ref: '#/components/responses/BatchAccepted'}
        '400': {$ref: '#/components/responses/Invalid'}
        '403': {$ref: '#/components/responses/Reserved'}
        '404': {$ref: '#/components/responses/NotRouted'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '429': {$ref: '#/components/responses/QueueFull'}
        '503': {$ref: '#/components/responses/NotSent'}
        '504': {$ref: '#/components/responses/Unconfirmed'}
        default: {$ref: '#/components/responses/Problem'}
  /api/queues:
    get:
      operationId: listQueues
      tags: [Queues]
      summary: The queues of all instances
      responses:
        '200': {$ref: '#/components/responses/Queues'}
        default: {$ref: '#/components/responses/Problem'}
  /api/queues/{queue}:
    parameters:
      - {$ref: '#/components/parameters/Queue'}
    get:
      operationId: getQueue
      tags: [Queues]
      summary: 'A queue, with its settings and prefetch advice'
      responses:
        '200': {$ref: '#/components/responses/QueueDetails'}
        '404': {$ref: '#/components/responses/NotFound'}
        default: {$ref: '#/components/responses/Problem'}
  /api/queues/{queue}/pause:
    parameters:
      - {$ref: '#/components/parameters/Queue'}
    post:
      operationId: pauseQueue
      tags: [Queues]
      summary: 'Pause a queue on all instances, and wait until it has stopped'
      responses:
        '200': {$ref: '#/components/responses/QueueStatus'}
        '400': {$ref: '#/components/responses/Invalid'}
        '404': {$ref: '#/components/responses/NotFound'}
        '504': {$ref: '#/components/responses/StillPausing'}
        default: {$ref: '#/components/responses/Problem'}
  /api/queues/{queue}/resume:
    parameters:
      - {$ref: '#/components/parameters/Queue'}
    post:
      operationId: resumeQueue
      tags: [Queues]
      summary: Resume a queue
      responses:
        '200': {$ref: '#/components/responses/QueueStatus'}
        '404': {$ref: '#/components/responses/NotFound'}
        default: {$ref: '#/components/responses/Problem'}
  /api/queues/{queue}/forget:
    parameters:
      - {$ref: '#/components/parameters/Queue'}
    post:
      operationId: forgetQueue
      tags: [Queues]
      summary: 'Stop listing a queue that no instance has; its messages stay'
      responses:
        '200': {$ref: '#/components/responses/QueueStatus'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotOpen'}
        default: {$ref: '#/components/responses/Problem'}
  /api/queues/{queue}/retry-now:
    parameters:
      - {$ref: '#/components/parameters/Queue'}
    post:
      operationId: retryNow
      tags: [Queues]
      summary: Make every waiting retry due
      responses:
        '200': {$ref: '#/components/responses/Due'}
        '404': {$ref: '#/components/responses/NotFound'}
        default: {$ref: '#/components/responses/Problem'}
  /api/queues/{queue}/samples:
    parameters:
      - {$ref: '#/components/parameters/Queue'}
    get:
      operationId: queueSamples
      tags: [Queues]
      summary: Rates and depth over time
      parameters:
        - {name: span, in: query, description: From 5s to 24h., schema: {type: string, default: 15m}}
      responses:
        '200': {$ref: '#/components/responses/Series'}
        '400': {$ref: '#/components/responses/Invalid'}
        '404': {$ref: '#/components/responses/NotFound'}
        default: {$ref: '#/components/responses/Problem'}
  /api/queues/{queue}/blocked-keys:
    parameters:
      - {$ref: '#/components/parameters/Queue'}
    get:
      operationId: blockedKeys
      tags: [Queues]
      summary: 'The keys that wait behind a retry or a dead letter, longest line first'
      parameters:
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Limit'}
      responses:
        '200': {$ref: '#/components/responses/BlockedKeys'}
        '404': {$ref: '#/components/responses/NotFound'}
        default: {$ref: '#/components/responses/Problem'}
  /api/messages:
    get:
      operationId: findMessage
      tags: [Messages]
      summary: Look an id up in every queue
      parameters:
        - {$ref: '#/components/parameters/MessageId'}
      responses:
        '200': {$ref: '#/components/responses/MessageStatuses'}
        '400': {$ref: '#/components/responses/Invalid'}
        default: {$ref: '#/components/responses/Problem'}
  /api/pending:
    get:
      operationId: listPending
      tags: [Messages]
      summary: 'What waits in the database, oldest first'
      parameters:
        - {$ref: '#/components/parameters/QueueFilter'}
        - {name: state, in: query, schema: {type: string, enum: [scheduled, retrying, parked]}}
        - {name: unsendable, in: query, description: Whether its last sending failed., schema: {type: boolean}}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Limit'}
      responses:
        '200': {$ref: '#/components/responses/PendingMessages'}
        '400': {$ref: '#/components/responses/Invalid'}
        default: {$ref: '#/components/responses/Problem'}
  /api/pending/{id}:
    parameters:
      - {$ref: '#/components/parameters/Id'}
    delete:
      operationId: cancelPending
      tags: [Messages]
      summary: Cancel a scheduled message before it is due
      responses:
        '200': {$ref: '#/components/responses/Cancellation'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotOpen'}
        default: {$ref: '#/components/responses/Problem'}
  /api/dead-letters:
    get:
      operationId: listDeadLetters
      tags: [Dead letters]
      summary: 'The open dead letters, newest first'
      parameters:
        - {$ref: '#/components/parameters/QueueFilter'}
        - {$ref: '#/components/parameters/Reason'}
        - {$ref: '#/components/parameters/Group'}
        - {$ref: '#/components/parameters/Since'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/Text'}
        - {$ref: '#/components/parameters/Job'}
        - {$ref: '#/components/parameters/TypeFilter'}
        - {name: discarded, in: query, description: List the discarded ones instead., schema: {type: boolean}}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Limit'}
      responses:
        '200': {$ref: '#/components/responses/DeadLetters'}
        '400': {$ref: '#/components/responses/Invalid'}
        default: {$ref: '#/components/responses/Problem'}
  /api/dead-letter-groups:
    get:
      operationId: listDeadLetterGroups
      tags: [Dead letters]
      summary: 'Counts by cause, largest first'
      parameters:
        - {$ref: '#/components/parameters/QueueFilter'}
        - {$ref: '#/components/parameters/Reason'}
        - {$ref: '#/components/parameters/Group'}
        - {$ref: '#/components/parameters/Since'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/Text'}
        - {$ref: '#/components/parameters/Job'}
        - {$ref: '#/components/parameters/TypeFilter'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Limit'}
      responses:
        '200': {$ref: '#/components/responses/DeadLetterGroups'}
        '400': {$ref: '#/components/responses/Invalid'}
        default: {$ref: '#/components/responses/Problem'}
  /api/dead-letter-groups/{group}/note:
    parameters:
      - {name: group, in: path, required: true, schema: {type: string}}
    put:
      operationId: setNote
      tags: [Dead letters]
      summary: Set the note on a cause
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [note], properties: {note: {type: string, maxLength: 1000}}}}}
      responses:
        '200': {$ref: '#/components/responses/DeadLetterGroup'}
        '404': {$ref: '#/components/responses/NotFound'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: removeNote
      tags: [Dead letters]
      summary: Remove the note on a cause
      responses:
        '200': {$ref: '#/components/responses/DeadLetterGroup'}
        '404': {$ref: '#/components/responses/NotFound'}
        default: {$ref: '#/components/responses/Problem'}
  /api/dead-letters/export:
    get:
      operationId: exportDeadLetters
      tags: [Dead letters]
      summary: 'All that match, newest first, as JSON Lines'
      parameters:
        - {$ref: '#/components/parameters/QueueFilter'}
        - {$ref: '#/components/parameters/Reason'}
        - {$ref: '#/components/parameters/Group'}
        - {$ref: '#/components/parameters/Since'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/Text'}
        - {$ref: '#/components/parameters/Job'}
        - {$ref: '#/components/parameters/TypeFilter'}
        - {name: discarded, in: query, description: Export the discarded ones instead., schema: {type: boolean}}
      responses:
        '200':
          description: 'Each line is a dead letter with its details, `bodyBase64` and perhaps `editedBodyBase64`. If the export breaks off, the last has only `incomplete`.'
          content: {application/jsonl: {schema: {type: string}}}
        '400': {$ref: '#/components/responses/Invalid'}
        default: {$ref: '#/components/responses/Problem'}
  /api/dead-letters/{id}/origin:
    parameters:
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: setOrigin
      tags: [Dead letters]
      summary: Name the queue in which another application's dead letter failed
      parameters:
        - {name: queue, in: query, required: true, schema: {type: string}}
        - {name: wholeCause, in: query, description: For all open dead letters with its cause., schema: {type: boolean}}
      responses:
        '200': {$ref: '#/components/responses/DeadLetter'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotOpen'}
        default: {$ref: '#/components/responses/Problem'}
  /api/dead-letters/{id}:
    parameters:
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getDeadLetter
      tags: [Dead letters]
      summary: 'Properties, headers and every attempt'
      responses:
        '200': {$ref: '#/components/responses/DeadLetterDetails'}
        '404': {$ref: '#/components/responses/NotFound'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: eraseDeadLetter
      tags: [Dead letters]
      summary: Erase it for good
      responses:
        '204': {description: It is erased.}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotOpen'}
        default: {$ref: '#/components/responses/Problem'}
  /api/dead-letters/{id}/body:
    parameters:
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getDeadLetterBody
      tags: [Dead letters]
      summary: The exact bytes that were received
      parameters:
        - {name: edit, in: query, description: The number of an edit., schema: {type: integer}}
        - {name: edited, in: query, description: Give the last edit instead., schema: {type: boolean}}
      responses:
        '200': {$ref: '#/components/responses/Download'}
        '404': {$ref: '#/components/responses/NotFound'}
        default: {$ref: '#/components/responses/Problem'}
  /api/dead-letters/{id}/replay:
    parameters:
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: replayDeadLetter
      tags: [Dead letters]
      summary: 'Replay it, with a fresh retry schedule'
      parameters:
        - {name: lastEdit, in: query, description: 'The number of the last edit that you have seen, or 0. If there is a later one, the answer is 409.', schema: {type: integer}}
      requestBody: {$ref: '#/components/requestBodies/Edit'}
      responses:
        '200': {$ref: '#/components/responses/DeadLetter'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotOpen'}
        '413': {$ref: '#/components/responses/TooLarge'}
        default: {$ref: '#/components/responses/Problem'}
  /api/dead-letters/{id}/discard:
    parameters:
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: discardDeadLetter
      tags: [Dead letters]
      summary: Discard it
      responses:
        '200': {$ref: '#/components/responses/DeadLetter'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotOpen'}
        default: {$ref: '#/components/responses/Problem'}
  /api/dead-letters/{id}/restore:
    parameters:
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: restoreDeadLetter
      tags: [Dead letters]
      summary: Undo its discard
      responses:
        '200': {$ref: '#/components/responses/DeadLetter'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotOpen'}
        default: {$ref: '#/components/responses/Problem'}
  /api/replays:
    post:
      operationId: startReplay
      tags: [Bulk]
      summary: Replay the dead letters that match now
      requestBody: {$ref: '#/components/requestBodies/BulkRequest'}
      responses:
        '200': {$ref: '#/components/responses/DryRun'}
        '202': {$ref: '#/components/responses/JobStarted'}
        '400': {$ref: '#/components/responses/Invalid'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: listReplays
      tags: [Bulk]
      summary: 'Recent bulk replays, newest first'
      parameters:
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Limit'}
      responses:
        '200': {$ref: '#/components/responses/BulkJobs'}
        default: {$ref: '#/components/responses/Problem'}
  /api/replays/{id}:
    parameters:
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getReplay
      tags: [Bulk]
      summary: Its progress
      responses:
        '200': {$ref: '#/components/responses/BulkJob'}
        '404': {$ref: '#/components/responses/NotFound'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: cancelReplay
      tags: [Bulk]
      summary: Stop it; what it has done stays done
      responses:
        '200': {$ref: '#/components/responses/BulkJob'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotOpen'}
        default: {$ref: '#/components/responses/Problem'}
  /api/discards:
    post:
      operationId: startDiscard
      tags: [Bulk]
      summary: Discard the dead letters that match now
      requestBody: {$ref: '#/components/requestBodies/BulkRequest'}
      responses:
        '200': {$ref: '#/components/responses/DryRun'}
        '202': {$ref: '#/components/responses/JobStarted'}
        '400': {$ref: '#/components/responses/Invalid'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: listDiscards
      tags: [Bulk]
      summary: 'Recent bulk discards, newest first'
      parameters:
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Limit'}
      responses:
        '200': {$ref: '#/components/responses/BulkJobs'}
        default: {$ref: '#/components/responses/Problem'}
  /api/discards/{id}:
    parameters:
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getDiscard
      tags: [Bulk]
      summary: Its progress
      responses:
        '200': {$ref: '#/components/responses/BulkJob'}
        '404': {$ref: '#/components/responses/NotFound'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: cancelDiscard
      tags: [Bulk]
      summary: Stop it; what it has done stays done
      responses:
        '200': {$ref: '#/components/responses/BulkJob'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotOpen'}
        default: {$ref: '#/components/responses/Problem'}
  /api/discards/{id}/restore:
    parameters:
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: undoDiscard
      tags: [Bulk]
      summary: Restore all that a bulk discard has discarded
      responses:
        '202': {$ref: '#/components/responses/JobStarted'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotOpen'}
        default: {$ref: '#/components/responses/Problem'}
  /api/status:
    get:
      operationId: getStatus
      tags: [System]
      summary: 'Broker, database, instances and outbox'
      responses:
        '200': {$ref: '#/components/responses/Status'}
        default: {$ref: '#/components/responses/Problem'}
  /api/audit:
    get:
      operationId: listAudit
      tags: [System]
      summary: 'Who did what, newest first'
      parameters:
        - {$ref: '#/components/parameters/QueueFilter'}
        - {name: user, in: query, description: Who acted., schema: {type: string}}
        - {name: action, in: query, description: 'Such as pause, edit or bulk-replay.', schema: {type: string}}
        - {name: text, in: query, description: 'A message id, or part of the detail.', schema: {type: string}}
        - {name: subject, in: query, description: 'The id of a dead letter, job or pending message.', schema: {type: string}}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Limit'}
      responses:
        '200': {$ref: '#/components/responses/AuditEntries'}
        '400': {$ref: '#/components/responses/Invalid'}
        default: {$ref: '#/components/responses/Problem'}
  /api/doctor:
    get:
      operationId: getDoctorReport
      tags: [System]
      summary: An audit of the whole broker
      responses:
        '200': {$ref: '#/components/responses/Report'}
        default: {$ref: '#/components/responses/Problem'}

components:
  securitySchemes:
    basic: {type: http, scheme: basic}
    bearer: {type: http, scheme: bearer, bearerFormat: JWT, description: Where the server is set up for tokens.}

  parameters:
    Queue: {name: queue, in: path, required: true, schema: {type: string}}
    Exchange: {name: exchange, in: path, required: true, schema: {type: string}}
    Id: {name: id, in: path, required: true, schema: {type: string, format: uuid}}
    MessageId: {name: id, in: query, required: true, description: The id that the publish returned., schema: {type: string}}
    Cursor: {name: cursor, in: query, description: The previous page's `next`., schema: {type: string}}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    QueueFilter: {name: queue, in: query, schema: {type: string}}
    Reason: {name: reason, in: query, schema: {$ref: '#/components/schemas/Reason'}}
    Group: {name: group, in: query, description: A group's id., schema: {type: string}}
    Since: {name: since, in: query, description: Inclusive., schema: {type: string, format: date-time}}
    Until: {name: until, in: query, description: Inclusive., schema: {type: string, format: date-time}}
    Text: {name: text, in: query, description: 'Literal text in the id, the last error or the body.', schema: {type: string}}
    Job: {name: job, in: query, description: A bulk job that has changed them., schema: {type: string, format: uuid}}
    TypeFilter: {name: type, in: query, description: The whole message type., schema: {type: string}}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: 'Becomes the message id, so that a repeat takes no effect.'
      schema: {type: string}
    Key:
      name: Warren-Key
      in: header
      description: 'Chooses the shard, and is what order is kept by.'
      schema: {type: string}
    Type:
      name: Warren-Type
      in: header
      description: The AMQP type.
      schema: {type: string}
    CorrelationId:
      name: Warren-Correlation-Id
      in: header
      description: The AMQP correlation id.
      schema: {type: string}
    Priority:
      name: Warren-Priority
      in: header
      description: For a queue with priorities.
      schema: {type: integer, minimum: 0, maximum: 255}
    Ttl:
      name: Warren-TTL
      in: header
      description: 'A duration such as 30s, after which the message becomes a dead letter.'
      schema: {type: string}
    Prefer:
      name: Prefer
      in: header
      description: With wait=SECONDS, up to 60, the answer is the outcome of the handling, or 202 if that takes longer.
      schema: {type: string, examples: [wait=10]}
    Delay:
      name: Warren-Delay
      in: header
      description: A duration such as 5m. The message is safe once it is stored.
      schema: {type: string}
    DeliverAt:
      name: Warren-Deliver-At
      in: header
      description: A time with its zone; not together with Warren-Delay.
      schema: {type: string, format: date-time}
    Traceparent:
      name: traceparent
      in: header
      description: W3C trace context.
      schema: {type: string}

  requestBodies:
    Message:
      description: The message, byte for byte. Its Content-Type is kept.
      content: {'*/*': {schema: {type: string, format: binary}}}
    Edit:
      description: A new body. With none, the message keeps the one that it has.
      content: {'*/*': {schema: {type: string, format: binary}}}
    Batch:
      required: true
      description: A JSON array, or JSON Lines. A malformed item refuses the whole batch.
      content:
        application/json: {schema: {type: array, maxItems: 10000, items: {$ref: '#/components/schemas/BatchItem'}}}
        application/jsonl: {schema: {type: string}}
    BulkRequest:
      required: true
      content: {application/json: {schema: {$ref: '#/components/schemas/BulkRequest'}}}

  responses:
    Accepted:
      description: 'The broker confirmed and routed it, or the database holds it.'
      content: {application/json: {schema: {$ref: '#/components/schemas/Accepted'}}}
    BatchAccepted:
      description: All are safe.
      content: {application/json: {schema: {$ref: '#/components/schemas/BatchAccepted'}}}
    QueueStatus:
      description: The queue.
      content: {application/json: {schema: {$ref: '#/components/schemas/QueueStatus'}}}
    QueueDetails:
      description: The queue.
      content: {application/json: {schema: {$ref: '#/components/schemas/QueueDetails'}}}
    Series:
      description: The samples.
      content: {application/json: {schema: {$ref: '#/components/schemas/Series'}}}
    MessageStatus:
      description: Its state.
      content: {application/json: {schema: {$ref: '#/components/schemas/MessageStatus'}}}
    Cancellation:
      description: It is cancelled.
      content: {application/json: {schema: {$ref: '#/components/schemas/Cancellation'}}}
    DeadLetter:
      description: The dead letter as it now is.
      content: {application/json: {schema: {$ref: '#/components/schemas/DeadLetter'}}}
    DeadLetterGroup:
      description: The cause as it now is.
      content: {application/json: {schema: {$ref: '#/components/schemas/DeadLetterGroup'}}}
    DeadLetterDetails:
      description: The dead letter.
      content: {application/json: {schema: {$ref: '#/components/schemas/DeadLetterDetails'}}}
    BulkJob:
      description: The job.
      content: {application/json: {schema: {$ref: '#/components/schemas/BulkJob'}}}
    Status:
      description: The status.
      content: {application/json: {schema: {$ref: '#/components/schemas/Status'}}}
    Report:
      description: The findings.
      content: {application/json: {schema: {$ref: '#/components/schemas/Report'}}}
    Due:
      description: How many were made due.
      content: {application/json: {schema: {type: object, properties: {due: {type: integer}}}}}
    DryRun:
      description: What a job would cover. Nothing is changed.
      content: {application/json: {schema: {$ref: '#/components/schemas/BulkJob'}}}
    JobStarted:
      description: 'The job is stored, and goes on through restarts.'
      headers: {Location: {schema: {type: string}}}
      content: {application/json: {schema: {$ref: '#/components/schemas/BulkJob'}}}
    Download:
      description: An attachment.
      content: {application/octet-stream: {schema: {type: string, format: binary}}}
    Queues:
      description: A page.
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Page'}]
            properties: {items: {type: array, items: {$ref: '#/components/schemas/QueueStatus'}}}
    BlockedKeys:
      description: A page.
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Page'}]
            properties: {items: {type: array, items: {$ref: '#/components/schemas/BlockedKey'}}}
    MessageStatuses:
      description: A page.
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Page'}]
            properties: {items: {type: array, items: {$ref: '#/components/schemas/MessageStatus'}}}
    PendingMessages:
      description: A page.
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Page'}]
            properties: {items: {type: array, items: {$ref: '#/components/schemas/PendingMessage'}}}
    DeadLetters:
      description: A page.
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Page'}]
            properties: {items: {type: array, items: {$ref: '#/components/schemas/DeadLetter'}}}
    DeadLetterGroups:
      description: A page.
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Page'}]
            properties: {items: {type: array, items: {$ref: '#/components/schemas/DeadLetterGroup'}}}
    BulkJobs:
      description: A page.
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Page'}]
            properties: {items: {type: array, items: {$ref: '#/components/schemas/BulkJob'}}}
    AuditEntries:
      description: A page.
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Page'}]
            properties: {items: {type: array, items: {$ref: '#/components/schemas/AuditEntry'}}}
    Problem:
      description: 'Any request may get 400 `invalid`, 401 `unauthorized`, 403 `forbidden` or `cross-site`, or 503 `unavailable`.'
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    Reply:
      description: Handled. The body is the reply, in its own content type.
      content: {'*/*': {schema: {type: string, format: binary}}}
    NoReply:
      description: Handled, and the handler returned nothing.
    Failed:
      description: '`failed`: the message is a dead letter.'
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    Invalid:
      description: '`invalid`. The detail names the cause.'
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    Reserved:
      description: '`reserved`: the name begins with `warren.`; or `forbidden`.'
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    NotFound:
      description: '`not-found`'
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    NotOpen:
      description: '`not-open`: its state no longer allows that. For a dead letter, also `edited` or `unknown-origin`.'
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    TooLarge:
      description: '`too-large`. The detail names the limit.'
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    Unavailable:
      description: '`unavailable`: the database is down, or too many requests wait for it.'
      headers: {Retry-After: {schema: {type: integer}}}
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    StillPausing:
      description: '`still-pausing`: the pause is stored, but a worker is still busy.'
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    NotRouted:
      description: '`no-exchange` or `unroutable`. It was not sent.'
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    QueueFull:
      description: '`queue-full`. Repeat it later, with `id` as its key.'
      headers: {Retry-After: {schema: {type: integer}}}
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    NotSent:
      description: '`not-sent`: the broker is down or blocked.'
      headers: {Retry-After: {schema: {type: integer}}}
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    Unconfirmed:
      description: '`unconfirmed`: it may have arrived. Repeat it with `id` as its key.'
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}

  schemas:
    Reason: {type: string, enum: [permanent, exhausted, conflict, expired, delivery-limit, rejected, unknown-origin, unroutable]}
    MessageState:
      type: string
      description: An unknown message is still in the broker, or was never seen. A replayed one is back in another application's queue.
      enum: [scheduled, retrying, parked, dead, discarded, processed, replayed, unknown]
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string, description: 'Such as urn:warren:problem:not-found.'}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        id: {type: string, description: The id to repeat a publish with.}
        error: {type: string, description: Of a message that failed.}
        deadLetterId: {type: string, format: uuid}
        results: {type: array, items: {$ref: '#/components/schemas/BatchResult'}}
    Page:
      type: object
      properties:
        total: {type: integer, format: int64, description: Of the whole list.}
        next: {type: [string, 'null'], description: The cursor of the following page.}
    Accepted:
      type: object
      properties:
        id: {type: string}
    BatchItem:
      type: object
      required: [body]
      additionalProperties: false
      properties:
        id: {type: string, description: 'Under an Idempotency-Key, KEY:index if left out.'}
        key: {type: string}
        body: {description: Any JSON value.}
    BatchResult:
      type: object
      properties:
        id: {type: string}
        status: {type: integer}
        type: {type: string, description: 'The word of the problem, unless the status is 202.'}
    BatchAccepted:
      type: object
      properties:
        results: {type: array, items: {$ref: '#/components/schemas/BatchResult'}}
    QueueStatus:
      type: object
      description: A figure that is not known is null.
      properties:
        name: {type: string}
        state: {type: string, enum: [running, paused, waiting]}
        cause: {type: [string, 'null'], description: 'Why it waits, or why some instance does not run it.'}
        since: {type: [string, 'null'], format: date-time}
        sincePrecision: {$ref: '#/components/schemas/Precision'}
        handler: {type: string}
        ordered: {type: boolean}
        pausable: {type: boolean}
        instances: {type: integer}
        ready: {type: [integer, 'null'], format: int64}
        unacked: {type: [integer, 'null'], format: int64}
        consumers: {type: integer}
        oldestAt: {type: [string, 'null'], format: date-time, description: When the oldest message was queued.}
        oldestPrecision: {$ref: '#/components/schemas/Precision'}
        processed: {type: integer, format: int64}
        rate: {type: [number, 'null'], description: Messages handled a second.}
        scheduled: {type: [integer, 'null'], format: int64}
        retrying: {type: [integer, 'null'], format: int64}
        parked: {type: [integer, 'null'], format: int64}
        dead: {type: [integer, 'null'], format: int64}
        stale: {type: boolean, description: The figures from the database are the last known.}
        difference: {type: [string, 'null'], description: How the queue in the broker differs from its settings.}
    Precision:
      type: [string, 'null']
      enum: [exact, at-least, at-most, null]
      description: How the true age relates to the one that the time implies.
    QueueDetails:
      type: object
      allOf: [{$ref: '#/components/schemas/QueueStatus'}]
      properties:
        settings: {type: object, additionalProperties: {type: string}}
        prefetchAdvice: {oneOf: [{$ref: '#/components/schemas/PrefetchAdvice'}, {type: 'null'}]}
    PrefetchAdvice:
      type: object
      properties:
        prefetch: {type: integer}
        advised: {type: integer}
        handlingMillis: {type: number}
        roundTripMillis: {type: number}
        text: {type: string}
    Series:
      type: object
      properties:
        stepSeconds: {type: integer}
        items: {type: array, items: {$ref: '#/components/schemas/Point'}}
    Point:
      type: object
      properties:
        at: {type: string, format: date-time}
        processed: {type: number, description: A second.}
        failed: {type: number, description: Attempts a second.}
        ready: {type: integer, format: int64}
    BlockedKey:
      type: object
      properties:
        key: {type: string}
        waiting: {type: integer, format: int64, description: Messages behind the head.}
        head: {$ref: '#/components/schemas/PendingMessage'}
    MessageStatus:
      type: object
      properties:
        queue: {type: string}
        id: {type: string}
        state: {$ref: '#/components/schemas/MessageState'}
        attempts: {type: array, items: {$ref: '#/components/schemas/Attempt'}, description: Those that failed.}
        dueAt: {type: [string, 'null'], format: date-time}
        processedAt: {type: [string, 'null'], format: date-time}
        deadLetterId: {type: [string, 'null'], format: uuid}
    Attempt:
      type: object
      properties:
        number: {type: integer}
        failedAt: {type: string, format: date-time}
        millis: {type: integer, format: int64}
        instance: {type: string}
        error: {type: string}
        stackTrace: {type: [string, 'null'], description: Only in a dead letter.}
    PendingMessage:
      type: object
      properties:
        id: {type: string, format: uuid}
        queue: {type: [string, 'null']}
        exchange: {type: string}
        routingKey: {type: string}
        messageId: {type: string}
        state: {$ref: '#/components/schemas/MessageState'}
        key: {type: [string, 'null']}
        createdAt: {type: string, format: date-time}
        dueAt: {type: [string, 'null'], format: date-time}
        attemptCount: {type: integer}
        error: {type: [string, 'null']}
        sendError: {type: [string, 'null'], description: Why it could not be sent the last time.}
    Cancellation:
      type: object
      properties:
        cancelled: {type: integer}
        triedBefore: {type: boolean, description: 'If so, an unconfirmed copy may have arrived.'}
    DeadLetter:
      type: object
      properties:
        id: {type: string, format: uuid}
        queue: {type: string}
        messageId: {type: string}
        state: {$ref: '#/components/schemas/MessageState'}
        reason: {$ref: '#/components/schemas/Reason'}
        group: {type: string}
        error: {type: string}
        attemptCount: {type: integer}
        diedAt: {type: string, format: date-time}
        size: {type: integer, format: int64}
        type: {type: [string, 'null']}
        deadLetterQueue: {type: [string, 'null'], description: 'Of another application, if it was taken from one.'}
        discardedAt: {type: [string, 'null'], format: date-time}
        discardedBy: {type: [string, 'null']}
    Edit:
      type: object
      properties:
        number: {type: integer}
        at: {type: string, format: date-time}
        user: {type: string}
        size: {type: integer, format: int64}
    Recipient:
      type: object
      properties:
        address: {type: string}
        delivered: {type: boolean}
        refusal: {type: [string, 'null']}
        inReplay: {type: boolean, description: Whether a replay goes to it.}
    DeadLetterDetails:
      type: object
      allOf:
        - {$ref: '#/components/schemas/DeadLetter'}
        - properties:
            recipients: {type: array, description: 'Of a mail, and otherwise empty.', items: {$ref: '#/components/schemas/Recipient'}}
      properties:
        edits: {type: array, items: {$ref: '#/components/schemas/Edit'}}
        editedSize: {type: [integer, 'null'], format: int64}
        key: {type: [string, 'null']}
        exchange: {type: string}
        routingKey: {type: string}
        properties: {type: object}
        headers: {type: object}
        attempts: {type: array, items: {$ref: '#/components/schemas/Attempt'}}
    DeadLetterGroup:
      type: object
      properties:
        group: {type: string}
        queue: {type: string}
        reason: {$ref: '#/components/schemas/Reason'}
        cause: {type: string, description: 'The error, with # for ids and numbers.'}
        error: {type: string, description: The latest.}
        count: {type: integer, format: int64}
        firstAt: {type: string, format: date-time}
        lastAt: {type: string, format: date-time}
        note:
          type: [object, 'null']
          properties: {text: {type: string}, user: {type: string}, at: {type: string, format: date-time}}
    BulkRequest:
      type: object
      description: An empty object means every open dead letter. A blank or null value is refused.
      additionalProperties: false
      properties:
        queue: {type: string}
        reason: {$ref: '#/components/schemas/Reason'}
        group: {type: string}
        since: {type: string, format: date-time}
        until: {type: string, format: date-time}
        text: {type: string}
        job: {type: string, format: uuid}
        type: {type: string}
        limit: {type: integer, description: 'Only so many, the oldest.'}
        ratePerSecond: {type: number}
        dryRun: {type: boolean}
    BulkJob:
      type: object
      properties:
        id: {type: [string, 'null'], format: uuid}
        kind: {type: string, enum: [replay, discard, restore]}
        state: {type: string, enum: [dry-run, running, done, cancelled]}
        user: {type: string}
        filter: {type: object, additionalProperties: {type: string}}
        ratePerSecond: {type: [number, 'null']}
        total: {type: integer, format: int64}
        conflicts: {type: integer, format: int64, description: 'Matched but left out: conflicts, and those of unknown origin.'}
        sent: {type: integer, format: int64}
        skipped: {type: integer, format: int64, description: Dealt with by someone else before their turn.}
        processed: {type: integer, format: int64}
        forwarded: {type: integer, format: int64, description: 'Replayed to another application, and not come back.'}
        retrying: {type: integer, format: int64, description: 'Replayed, failed again, and with retries left.'}
        retryError: {type: [string, 'null'], description: The last error of one of those.}
        failedAgain: {type: integer, format: int64}
        createdAt: {type: string, format: date-time}
        endedAt: {type: [string, 'null'], format: date-time}
    AuditEntry:
      type: object
      properties:
        id: {type: integer, format: int64}
        at: {type: string, format: date-time}
        user: {type: string}
        action: {type: string}
        queue: {type: [string, 'null']}
        subject: {type: [string, 'null'], format: uuid}
        detail: {type: string}
    Status:
      type: object
      properties:
        instance: {type: string}
        broker: {$ref: '#/components/schemas/Dependency'}
        database: {$ref: '#/components/schemas/Dependency'}
        unreadable: {type: integer, format: int64, description: Messages in warren.unreadable.}
        instances: {type: [integer, 'null']}
        dead: {type: [integer, 'null'], format: int64}
        outboxLagSeconds: {type: [number, 'null']}
        unsendable: {type: [integer, 'null'], format: int64}
        stale: {type: boolean}
    Dependency:
      type: object
      properties:
        blocked: {type: boolean, description: 'The broker is connected but blocks publishers, as in a disk or memory alarm.'}
        up: {type: boolean}
        cause: {type: [string, 'null']}
        since: {type: string, format: date-time}
    Report:
      type: object
      properties:
        findings: {type: array, items: {$ref: '#/components/schemas/Finding'}}
        unchecked: {type: array, items: {$ref: '#/components/schemas/Unchecked'}}
        at: {type: string, format: date-time}
    Finding:
      type: object
      properties:
        rule: {type: string}
        severity: {type: string, enum: [critical, warning, info]}
        subject: {type: string}
        evidence: {type: string}
        risk: {type: string}
        fix: {type: string}
    Unchecked:
      type: object
      properties:
        rule: {type: string}
        why: {type: string}
