#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Tinderwild
{
    /// <summary>A text that a struct points to. Assign it a string, whose copy lasts as long as the program.</summary>
    public readonly struct TextPointer
    {
        private static readonly Dictionary<string, IntPtr> Copies = new Dictionary<string, IntPtr>();

        private readonly IntPtr address;

        private TextPointer(IntPtr address) => this.address = address;

        public static implicit operator TextPointer(string? text) => text == null ? default : CopyOnce(text);

        /// <summary>Empty for a null pointer.</summary>
        public override string ToString() => address == IntPtr.Zero ? "" : Marshal.PtrToStringUTF8(address);

        private static TextPointer CopyOnce(string text)
        {
            Utf8.RefuseZeros(text);
            lock (Copies)
            {
                if (!Copies.TryGetValue(text, out IntPtr copy))
                {
                    copy = Marshal.StringToCoTaskMemUTF8(text);
                    Copies.Add(text, copy);
                }
                return new TextPointer(copy);
            }
        }
    }

    /// <summary>A string as C takes it, for the length of one call and with no garbage.</summary>
    internal readonly unsafe ref struct Utf8
    {
        public const int StackSize = 256;

        public readonly byte* Address;
        private readonly bool isAllocated;

        /// <summary>The scratch memory must be on the stack, where it cannot move.</summary>
        public Utf8(string? text, Span<byte> scratch)
        {
            int size = text == null ? 0 : SizeOf(text);
            isAllocated = size > scratch.Length;
            fixed (byte* onStack = scratch)
            {
                Address = text == null ? null : isAllocated ? (byte*)Marshal.AllocHGlobal(size) : onStack;
            }
            if (text != null)
            {
                Address[Encoding.UTF8.GetBytes(text.AsSpan(), new Span<byte>(Address, size))] = 0;
            }
        }

        public void Dispose()
        {
            if (isAllocated)
            {
                Marshal.FreeHGlobal((IntPtr)Address);
            }
        }

        public static T Store<T>(string text) where T : unmanaged
        {
            if (SizeOf(text) > sizeof(T))
            {
                throw new ArgumentException($"'{text}' is too long; it may have {sizeof(T) - 1} bytes.", nameof(text));
            }
            T stored = default;
            Encoding.UTF8.GetBytes(text.AsSpan(), new Span<byte>(&stored, sizeof(T)));
            return stored;
        }

        public static string Load<T>(T stored) where T : unmanaged => Decode(new ReadOnlySpan<byte>(&stored, sizeof(T)));

        public static string Decode(ReadOnlySpan<byte> bytes) => Encoding.UTF8.GetString(UpToZero(bytes));

        public static bool Matches<T>(T stored, string? text) where T : unmanaged
        {
            if (text == null || Encoding.UTF8.GetByteCount(text) >= sizeof(T))
            {
                return false;
            }
            T other = default;
            int length = Encoding.UTF8.GetBytes(text.AsSpan(), new Span<byte>(&other, sizeof(T)));
            return BytesOf(&stored).SequenceEqual(new ReadOnlySpan<byte>(&other, length));
        }

        public static bool AreEqual<T>(T left, T right) where T : unmanaged =>
            BytesOf(&left).SequenceEqual(BytesOf(&right));

        public static int Hash<T>(T stored) where T : unmanaged
        {
            int hash = 0;
            foreach (byte each in BytesOf(&stored))
            {
                hash = unchecked(hash * 31 + each);
            }
            return hash;
        }

        public static void RefuseZeros(string text)
        {
            if (text.IndexOf('\0') >= 0)
            {
                throw new ArgumentException("A text cannot hold the character U+0000.", nameof(text));
            }
        }

        private static int SizeOf(string text)
        {
            RefuseZeros(text);
            return Encoding.UTF8.GetByteCount(text) + 1;
        }

        private static ReadOnlySpan<byte> BytesOf<T>(T* stored) where T : unmanaged =>
            UpToZero(new ReadOnlySpan<byte>(stored, sizeof(T)));

        private static ReadOnlySpan<byte> UpToZero(ReadOnlySpan<byte> bytes)
        {
            int end = bytes.IndexOf((byte)0);
            return end < 0 ? bytes : bytes.Slice(0, end);
        }
    }
}
