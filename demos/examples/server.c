/*
 * A libuv server that hands slow requests to a pool. It prints its port on the loopback address.
 * A client sends lines that each hold a number, and gets their smallest prime factors in the same
 * order: each connection has a serial group. SIGTERM stops it.
 */
#include <workpool/workpool.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

struct request {
	uv_write_t write; /* first, so that a write is its request */
	char text[32];
	size_t length;
};

struct connection {
	uv_tcp_t socket;
	uv_poll_t completions;
	wpool_group *requests;
	struct request line; /* as far as it has come */
	int handles, unanswered;
	bool ended; /* no more will be read */
};

static wpool *pool;

/* The only function here that runs on a worker. */
static int factor(wpool_context *context, void *arg)
{
	struct request *request = arg;
	char *end;
	errno = 0;
	int64_t number = strtoll(request->text, &end, 10), divisor = 2;
	if (errno || number < 2 || end[*end == '\r'] != '\n')
		return -EINVAL;
	for (; divisor <= number / divisor && number % divisor != 0; divisor++)
		if (wpool_cancelled(context))
			return -ECANCELED;
	snprintf(request->text, sizeof request->text, "%" PRId64 "\n",
		 number % divisor == 0 ? divisor : number);
	return 0;
}

static void on_close(uv_handle_t *handle)
{
	struct connection *client = handle->data;
	if (client && --client->handles == 0) {
		wpool_group_release(client->requests);
		free(client);
	}
}

static void close_handle(void *handle)
{
	if (!uv_is_closing(handle))
		uv_close(handle, on_close);
}

static void give_room(uv_handle_t *socket, size_t wanted, uv_buf_t *buffer)
{
	(void)socket, (void)wanted;
	static char room[1024];
	*buffer = uv_buf_init(room, sizeof room);
}

static void on_read(uv_stream_t *socket, ssize_t count, const uv_buf_t *buffer);

/* After each event. The loop must never wait, so a client that is far ahead is just not read. */
static void carry_on(struct connection *client, bool broken)
{
	if (broken) {
		client->ended = true;
		wpool_group_cancel(client->requests);
	}
	if (client->ended || client->unanswered >= 100)
		uv_read_stop((uv_stream_t *)&client->socket);
	else
		uv_read_start((uv_stream_t *)&client->socket, give_room, on_read);
	if (broken || (client->ended && client->unanswered == 0))
		close_handle(&client->socket);
	if (client->ended && client->unanswered == 0)
		close_handle(&client->completions);
}

static void on_written(uv_write_t *write, int status)
{
	struct connection *client = write->data;
	free(write);
	client->unanswered--;
	carry_on(client, status != 0);
}

static void reply(struct request *request, int status)
{
	struct connection *client = request->write.data;
	if (status != 0)
		snprintf(request->text, sizeof request->text, "error %s\n", uv_err_name(status));
	uv_buf_t buffer = uv_buf_init(request->text, (unsigned)strlen(request->text));
	if (uv_write(&request->write, (uv_stream_t *)&client->socket, &buffer, 1, on_written))
		on_written(&request->write, UV_EPIPE);
}

static void on_completions(uv_poll_t *poll, int status, int events)
{
	(void)status, (void)events;
	wpool_group *requests = ((struct connection *)poll->data)->requests;
	wpool_completion done[64];
	for (size_t count = 1; count > 0 && wpool_group_collect(requests, done, 64, &count) == 0;)
		for (size_t i = 0; i < count; i++)
			reply(done[i].arg, done[i].status);
}

static bool submit_line(struct connection *client)
{
	struct request *request = malloc(sizeof *request);
	if (!request)
		return false;
	*request = client->line;
	request->write.data = client;
	client->line = (struct request){0};
	if (wpool_submit(client->requests, factor, request))
		return free(request), false;
	client->unanswered++;
	return true;
}

/* A line that is too long, or cut short, lacks its newline, and so is answered with an error. */
static void on_read(uv_stream_t *socket, ssize_t count, const uv_buf_t *buffer)
{
	struct connection *client = socket->data;
	struct request *line = &client->line;
	client->ended = count < 0;
	bool fine = count >= 0 || (count == UV_EOF && (line->length == 0 || submit_line(client)));
	for (ssize_t i = 0; i < count && fine; i++) {
		if (line->length + 1 < sizeof line->text)
			line->text[line->length++] = buffer->base[i];
		fine = buffer->base[i] != '\n' || submit_line(client);
	}
	carry_on(client, !fine);
}

static void on_connection(uv_stream_t *listener, int status)
{
	struct connection *client = status == 0 ? calloc(1, sizeof *client) : NULL;
	if (!client)
		return;
	uv_tcp_init(listener->loop, &client->socket);
	client->socket.data = client->completions.data = client;
	client->handles = 1;

	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.max_running = 1;
	options.keep_going = options.collect = true;
	int fd;
	if (uv_accept(listener, (uv_stream_t *)&client->socket) ||
	    wpool_group_create(&client->requests, pool, &options) ||
	    wpool_group_fd(client->requests, &fd) ||
	    uv_poll_init(listener->loop, &client->completions, fd)) {
		close_handle(&client->socket);
		return;
	}
	client->handles++;
	carry_on(client, uv_poll_start(&client->completions, UV_READABLE, on_completions) != 0);
}

static void stop_handle(uv_handle_t *handle, void *unused)
{
	(void)unused;
	if (!handle->data)
		close_handle(handle);
	else if (!uv_is_closing(handle))
		carry_on(handle->data, true);
}

static void on_signal(uv_signal_t *signal, int number)
{
	(void)number;
	uv_walk(signal->loop, stop_handle, NULL);
}

int main(void)
{
	static uv_signal_t stop;
	static uv_tcp_t listener;
	struct sockaddr_in address;
	int size = sizeof address;
	uv_loop_t *loop = uv_default_loop();
	signal(SIGPIPE, SIG_IGN);
	if (wpool_create(&pool, NULL) || uv_signal_init(loop, &stop) ||
	    uv_signal_start(&stop, on_signal, SIGTERM) || uv_ip4_addr("127.0.0.1", 0, &address) ||
	    uv_tcp_init(loop, &listener) ||
	    uv_tcp_bind(&listener, (struct sockaddr *)&address, 0) ||
	    uv_listen((uv_stream_t *)&listener, 128, on_connection) ||
	    uv_tcp_getsockname(&listener, (struct sockaddr *)&address, &size))
		return 1;
	printf("%d\n", ntohs(address.sin_port));
	fflush(stdout);
	uv_run(loop, UV_RUN_DEFAULT);
	return uv_loop_close(loop) || wpool_destroy(pool);
}
